export {
  createAdmission,
  type Admission,
  type AdmissionOptions,
  type AdmissionOutcome,
  type ResizeOutcome,
} from "./admission.ts";
export { checkHostPorts } from "./ports.ts";
