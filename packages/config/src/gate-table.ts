/** What this kubelet does with a feature gate. Each reason completes "because ...". */
export type GateSupport =
  | { readonly kind: "honoured" }
  /** The feature is on or off for good. Asking for the opposite gets a warning, or is refused if that would do harm. */
  | { readonly kind: "fixed"; readonly isOn: boolean; readonly refusesOpposite: boolean; readonly reason: string }
  /** Neither value means anything here. Switching it gets a warning. */
  | { readonly kind: "moot"; readonly reason: string };

export interface Gate {
  readonly stage: "alpha" | "beta" | "stable" | "deprecated";
  readonly fallback: boolean;
  readonly support: GateSupport;
}

const honoured: GateSupport = { kind: "honoured" };
const alwaysOn = (reason: string): GateSupport => ({ kind: "fixed", isOn: true, refusesOpposite: false, reason });
const alwaysOff = (reason: string): GateSupport => ({ kind: "fixed", isOn: false, refusesOpposite: false, reason });
const mustBeOn = (reason: string): GateSupport => ({ kind: "fixed", isOn: true, refusesOpposite: true, reason });
const mustBeOff = (reason: string): GateSupport => ({ kind: "fixed", isOn: false, refusesOpposite: true, reason });
const moot = (reason: string): GateSupport => ({ kind: "moot", reason });

const elsewhere = moot("it concerns another component");
const windows = moot("it concerns Windows");
const locked = mustBeOn("Kubernetes 1.34 has locked it on");

function gate(stage: Gate["stage"], fallback: boolean, support: GateSupport): Gate {
  return { stage, fallback, support };
}

function gates(support: GateSupport, stage: Gate["stage"], fallback: boolean, names: string): [string, Gate][] {
  return names.split(/\s+/).map((name) => [name, gate(stage, fallback, support)]);
}

/** The gates of Kubernetes 1.34 that can change what a Linux kubelet does. */
// prettier-ignore
export const KUBELET_GATES = {
  AllAlpha: gate("alpha", false, honoured),
  AllBeta: gate("beta", false, honoured),
  AllowDNSOnlyNodeCSR: gate("deprecated", false, honoured),
  CPUManagerPolicyBetaOptions: gate("beta", true, honoured),
  ContainerCheckpoint: gate("beta", true, honoured),
  CustomCPUCFSQuotaPeriod: gate("alpha", false, honoured),
  ExecProbeTimeout: gate("stable", true, honoured),
  GracefulNodeShutdown: gate("beta", true, honoured),
  GracefulNodeShutdownBasedOnPodPriority: gate("beta", true, honoured),
  ImageMaximumGCAge: gate("beta", true, honoured),
  ImageVolume: gate("beta", false, honoured),
  KubeletCrashLoopBackOffMax: gate("alpha", false, honoured),
  KubeletFineGrainedAuthz: gate("beta", true, honoured),
  KubeletPSI: gate("beta", true, honoured),
  MemoryQoS: gate("alpha", false, honoured),
  QOSReserved: gate("alpha", false, honoured),
  ReduceDefaultCrashLoopBackOffDecay: gate("alpha", false, honoured),
  RotateKubeletServerCertificate: gate("beta", true, honoured),
  SystemdWatchdog: gate("beta", true, honoured),
  TopologyManagerPolicyBetaOptions: gate("beta", true, honoured),
  TopologyManagerPolicyOptions: gate("stable", true, honoured),

  DRAPrioritizedList: gate("beta", true, alwaysOn("a container gets the devices of whichever alternative was allocated")),
  DisableCPUQuotaWithExclusiveCPUs: gate("beta", true, alwaysOn("a container with CPUs of its own has no CPU quota")),
  DisableNodeKubeProxyVersion: gate("deprecated", true, alwaysOn("the Node's kubeProxyVersion is left empty")),
  DynamicResourceAllocation: gate("stable", true, alwaysOn("resource claims are prepared once a driver registers")),
  EventedPLEG: gate("alpha", false, alwaysOn("the runtime's events are followed wherever it sends them")),
  InOrderInformers: gate("beta", true, alwaysOn("watch events are handled in order")),
  InPlacePodVerticalScaling: gate("beta", true, alwaysOn("a resize that the API server accepts is carried out")),
  KubeletPodResourcesDynamicResources: gate("beta", true, alwaysOn("the pod resources API lists resource claims")),
  KubeletPodResourcesGet: gate("beta", true, alwaysOn("the pod resources API answers Get")),
  KubeletPodResourcesListUseActivePods: gate("deprecated", true, alwaysOn("the pod resources API leaves out pods that have ended")),
  KubeletSeparateDiskGC: gate("beta", true, alwaysOn("a runtime's separate filesystem for containers is watched")),
  KubeletServiceAccountTokenForCredentialProviders: gate("beta", true, alwaysOn("a credential provider with tokenAttributes gets the pod's token")),
  LoggingBetaOptions: gate("beta", true, alwaysOn("the JSON log format can be chosen")),
  PodLevelResources: gate("beta", true, alwaysOn("a pod's own requests and limits are enforced")),
  PodLogsQuerySplitStreams: gate("alpha", false, alwaysOn("a request for logs may name a stream")),
  PodObservedGenerationTracking: gate("beta", true, alwaysOn("a pod's status has its observedGeneration")),
  PodReadyToStartContainersCondition: gate("beta", true, alwaysOn("pods get that condition")),
  ProcMountType: gate("beta", true, alwaysOn("a procMount that the API server accepts is applied")),
  ReloadKubeletServerCertificateFile: gate("beta", true, alwaysOn("a changed serving certificate is taken up")),
  StrictIPCIDRValidation: gate("alpha", false, alwaysOn("a manifest's addresses may have no leading zeros")),

  AllowOverwriteTerminationGracePeriodSeconds: gate("deprecated", false, alwaysOff("an eviction never gives a pod longer than its own grace period")),
  AllowParsingUserUIDFromCertAuth: gate("beta", true, alwaysOff("a client certificate gives a name and groups, and no UID")),
  CPUManagerPolicyAlphaOptions: gate("alpha", false, alwaysOff("align-by-socket and distribute-cpus-across-cores are not built")),
  CSIVolumeHealth: gate("alpha", false, alwaysOff("a driver's report of a volume's health is not read")),
  ClientsAllowCBOR: gate("alpha", false, alwaysOff("the API server is spoken to in JSON")),
  ClientsPreferCBOR: gate("alpha", false, alwaysOff("the API server is spoken to in JSON")),
  ComponentFlagz: gate("alpha", false, alwaysOff("/flagz is not served")),
  ComponentStatusz: gate("alpha", false, alwaysOff("/statusz is not served")),
  InPlacePodVerticalScalingExclusiveCPUs: gate("alpha", false, alwaysOff("the static CPU policy lets no Guaranteed pod change its CPUs")),
  InPlacePodVerticalScalingExclusiveMemory: gate("alpha", false, alwaysOff("the Static memory policy lets no Guaranteed pod change its memory")),
  KubeletRegistrationGetOnExistsOnly: gate("deprecated", false, alwaysOff("a Node that may not be created is looked for too")),
  LocalStorageCapacityIsolationFSQuotaMonitoring: gate("beta", false, alwaysOff("volumes are measured by walking them, and not by project quotas")),
  MutableCSINodeAllocatableCount: gate("beta", false, alwaysOff("a driver's volume limit is read only when it registers")),
  NodeLogQuery: gate("beta", false, alwaysOff("/logs serves files, and not the journal")),
  PodAndContainerStatsFromCRI: gate("alpha", false, alwaysOff("the runtime is asked only for the figures that cgroups cannot give")),
  ResourceHealthStatus: gate("alpha", false, alwaysOff("a pod's status does not show the health of its devices")),
  RuntimeClassInImageCriApi: gate("alpha", false, alwaysOff("a pull does not name the pod's runtime handler")),
  SELinuxChangePolicy: gate("beta", true, alwaysOff("the runtime relabels volumes, whichever policy a pod names")),
  SELinuxMount: gate("beta", false, alwaysOff("the runtime relabels volumes, and none is mounted with a context")),
  SELinuxMountReadWriteOncePod: gate("beta", true, alwaysOff("the runtime relabels volumes, and none is mounted with a context")),
  WatchListClient: gate("beta", false, alwaysOff("objects are listed, and then watched")),

  ClusterTrustBundleProjection: gate("beta", false, mustBeOff("a pod with a clusterTrustBundle source would not start")),
  ContainerRestartRules: gate("alpha", false, mustBeOff("containers would restart by the pod's policy, and not by their own")),
  ContainerStopSignals: gate("alpha", false, mustBeOff("containers would get their image's stop signal, and not their own")),
  DRAExtendedResource: gate("alpha", false, mustBeOff("pods whose extended resources come from a claim would be rejected")),
  EnvFiles: gate("alpha", false, mustBeOff("a container with a fileKeyRef would not start")),
  GitRepoVolumeDriver: gate("deprecated", false, mustBeOff("a pod with a gitRepo volume would not start")),
  HostnameOverride: gate("alpha", false, mustBeOff("pods would not get the host name that they ask for")),
  KubeletEnsureSecretPulledImages: gate("alpha", false, mustBeOff("any pod could use an image that another's credentials pulled")),
  KubeletInUserNamespace: gate("alpha", false, mustBeOff("running inside a user namespace is not built")),
  PodCertificateRequest: gate("alpha", false, mustBeOff("a pod with a podCertificate source would not start")),
  PreventStaticPodAPIReferences: gate("beta", true, mustBeOn("static pods that refer to an API object would not run")),
  SupplementalGroupsPolicy: gate("beta", true, mustBeOn("a pod's supplementalGroupsPolicy would still be applied")),
  UserNamespacesSupport: gate("beta", true, mustBeOn("pods with hostUsers: false would still get a user namespace")),

  ClusterTrustBundle: gate("beta", false, moot("it is the API server that serves trust bundles")),
  ContextualLogging: gate("beta", true, moot("it concerns Go's logging library")),
  DRAAdminAccess: gate("beta", true, moot("a claim goes to its driver whatever access it asks for")),
  DRAConsumableCapacity: gate("alpha", false, moot("a claim goes to its driver whether or not its devices are shared")),
  InPlacePodVerticalScalingAllocatedStatus: gate("deprecated", false, moot("it does nothing in Kubernetes 1.34 either")),
  InTreePluginPortworxUnregister: gate("alpha", false, moot("a portworxVolume goes to its CSI driver either way")),
  InformerResourceVersion: gate("alpha", false, moot("it concerns Go's client library")),
  LoggingAlphaOptions: gate("alpha", false, moot("log streams are neither split nor buffered")),
  TopologyManagerPolicyAlphaOptions: gate("alpha", false, moot("Kubernetes 1.34 has no such option")),
  UnauthenticatedHTTP2DOSMitigation: gate("beta", true, moot("the kubelet API speaks only HTTP/1.1")),
};

/** All gates: clusters often give every component the same list. */
// prettier-ignore
export const GATES: ReadonlyMap<string, Gate> = new Map([
  ...Object.entries(KUBELET_GATES),
  ...gates(elsewhere, "alpha", false,
    `APIServingWithRoutine AllowUnsafeMalformedObjectDeletion CBORServingAndStorage
    ClearingNominatedNodeNameAfterBinding CloudControllerManagerWebhook CrossNamespaceVolumeDataSource
    DRADeviceBindingConditions DRADeviceTaints DRAPartitionableDevices DeploymentReplicaSetTerminatingReplicas
    HPAConfigurableTolerance HPAScaleToZero MaxUnavailableStatefulSet NominatedNodeNameForExpectation
    PodTopologyLabelsAdmission RelaxedServiceNameValidation StorageCapacityScoring StorageVersionAPI
    StorageVersionMigrator UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards`),
  ...gates(elsewhere, "beta", false,
    `ConcurrentWatchObjectDecode CoordinatedLeaderElection DeclarativeValidationTakeover MutatingAdmissionPolicy
    SchedulerAsyncAPICalls WatchCacheInitializationPostStartHook`),
  ...gates(elsewhere, "beta", true,
    `APIResponseCompression APIServerIdentity DRAResourceClaimDeviceStatus DRASchedulerFilterTimeout
    DeclarativeValidation DetectCacheInconsistency ExternalServiceAccountTokenSigner JobManagedBy
    ListFromCacheSnapshot MatchLabelKeysInPodTopologySpread MatchLabelKeysInPodTopologySpreadSelectorMerge
    OpenAPIEnums PodDeletionCost PortForwardWebsockets PreferSameTrafficDistribution RemoteRequestHeaderUID
    SchedulerAsyncPreemption SchedulerPopFromBackoffQ ServiceAccountNodeAudienceRestriction
    SizeBasedListCostEstimate StatefulSetSemanticRevisionComparison StorageVersionHash
    StructuredAuthenticationConfigurationEgressSelector TokenRequestServiceAccountUIDValidation
    TranslateStreamCloseWebsocketRequests WatchList`),
  ...gates(elsewhere, "deprecated", false,
    `AllowInsecureKubeletCertificateSigningRequests KMSv1 SeparateCacheWatchRPC`),
  ...gates(mustBeOff("Kubernetes 1.34 has locked it off"), "deprecated", false,
    `AllowServiceLBStatusOnNonLB WatchFromStorageWithoutResourceVersion`),
  ...gates(elsewhere, "stable", true,
    `DisableAllocatorDualWrite VolumeAttributesClass`),
  ...gates(elsewhere, "deprecated", true,
    `AggregatedDiscoveryRemoveBetaType StorageNamespaceIndex`),
  ["WindowsCPUAndMemoryAffinity", gate("alpha", false, windows)],
  ["WindowsGracefulNodeShutdown", gate("beta", true, windows)],
  ["WindowsHostNetwork", gate("deprecated", false, windows)],
  ...gates(locked, "stable", true,
    `APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource AuthorizeNodeWithSelectors
    AuthorizeWithSelectors BtreeWatchCache CPUManagerPolicyOptions CRDValidationRatcheting CSIMigrationPortworx
    ComponentSLIs ConsistentListFromCache CronJobsScheduledAnnotation CustomResourceFieldSelectors
    HonorPVReclaimPolicy JobBackoffLimitPerIndex JobPodReplacementPolicy
    JobSuccessPolicy KubeletCgroupDriverFromCRI KubeletTracing LoadBalancerIPMode LogarithmicScaleDown
    MatchLabelKeysInPodAffinity MemoryManager MultiCIDRServiceAllocator NFTablesProxyMode
    NodeInclusionPolicyInPodTopologySpread NodeSwap OrderedNamespaceDeletion PodIndexLabel PodLifecycleSleepAction
    PodLifecycleSleepActionAllowZero PodSchedulingReadiness ProbeHostPodSecurityStandards
    RecoverVolumeExpansionFailure RecursiveReadOnlyMounts RelaxedDNSSearchValidation
    RelaxedEnvironmentVariableValidation ResilientWatchCacheInitialization RetryGenerateName
    SchedulerQueueingHints SeparateTaintEvictionController ServiceAccountTokenJTI ServiceAccountTokenNodeBinding
    ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo ServiceTrafficDistribution
    SidecarContainers SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StreamingCollectionEncodingToJSON
    StreamingCollectionEncodingToProtobuf StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks
    StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration TopologyAwareHints
    WinDSR WinOverlay`),
]);
