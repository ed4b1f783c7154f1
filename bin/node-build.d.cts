declare const nodeBuild: string;
export = nodeBuild;
