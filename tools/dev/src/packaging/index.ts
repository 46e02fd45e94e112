// What the end-to-end suite needs to find the installs that ./dev has prepared.
export { repositoryRoot } from "../paths.ts";
export { archivePath } from "./archives.ts";
export { pathWithNode20, trialFolder } from "./trials.ts";
