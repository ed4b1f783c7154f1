// What `infocheck` resolves to for Node. The runner gives suite files the real module itself.
throw new Error('A file that imports infocheck is a test file. Run it with: infocheck FILE');
