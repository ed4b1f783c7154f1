require('./load-bundle.cjs')('probe');
