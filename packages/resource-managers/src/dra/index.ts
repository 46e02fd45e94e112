export { openClaimManager } from "./manager.ts";
