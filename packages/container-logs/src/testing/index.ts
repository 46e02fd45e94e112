export { inlineGzip } from "./inline-gzip.ts";
