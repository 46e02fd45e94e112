/** Plugins have this path built in, so it does not follow the root folder. */
export const PLUGIN_FOLDER = "/var/lib/kubelet/device-plugins";
export const KUBELET_SOCKET = `${PLUGIN_FOLDER}/kubelet.sock`;
export const CHECKPOINT_PATH = `${PLUGIN_FOLDER}/kubelet_internal_checkpoint`;

/** On each container of a pod that holds devices: the pod's entries of the checkpoint. */
export const DEVICES_ANNOTATION = "io.kubelet-ts.devices";
