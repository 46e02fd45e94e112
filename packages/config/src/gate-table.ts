import { honoured, ignored, refused, type Declare, type Support } from "./setting.ts";

export interface Gate {
  readonly support: Support;
  readonly stage: "alpha" | "beta" | "stable" | "deprecated";
  readonly fallback: boolean;
}

const fixed = ignored("this gate cannot be switched here");
const unsafeToIgnore = refused("this gate cannot be switched here, and pods would not run as asked");
const elsewhere = ignored("it concerns another component, or Windows");
const locked = refused("the feature is stable, and always on");

function gate({ support }: Declare, stage: Gate["stage"], fallback: boolean): Gate {
  return { support, stage, fallback };
}

function gates(declare: Declare, stage: Gate["stage"], fallback: boolean, names: string): [string, Gate][] {
  return names.split(/\s+/).map((name) => [name, gate(declare, stage, fallback)]);
}

/** The gates of Kubernetes 1.34 that can change what a Linux kubelet does. */
export const KUBELET_GATES = {
  AllAlpha: gate(honoured, "alpha", false),
  AllBeta: gate(honoured, "beta", false),
  AllowDNSOnlyNodeCSR: gate(honoured, "deprecated", false),
  ContainerCheckpoint: gate(honoured, "beta", true),
  CustomCPUCFSQuotaPeriod: gate(honoured, "alpha", false),
  ImageVolume: gate(honoured, "beta", false),
  KubeletCrashLoopBackOffMax: gate(honoured, "alpha", false),
  KubeletFineGrainedAuthz: gate(honoured, "beta", true),
  ReduceDefaultCrashLoopBackOffDecay: gate(honoured, "alpha", false),
  RotateKubeletServerCertificate: gate(honoured, "beta", true),

  ContainerRestartRules: gate(unsafeToIgnore, "alpha", false),
  ContainerStopSignals: gate(unsafeToIgnore, "alpha", false),
  EnvFiles: gate(unsafeToIgnore, "alpha", false),
  GitRepoVolumeDriver: gate(unsafeToIgnore, "deprecated", false),
  HostnameOverride: gate(unsafeToIgnore, "alpha", false),
  KubeletEnsureSecretPulledImages: gate(unsafeToIgnore, "alpha", false),
  KubeletInUserNamespace: gate(unsafeToIgnore, "alpha", false),
  SupplementalGroupsPolicy: gate(unsafeToIgnore, "beta", true),
  UserNamespacesSupport: gate(unsafeToIgnore, "beta", true),

  AllowOverwriteTerminationGracePeriodSeconds: gate(fixed, "deprecated", false),
  AllowParsingUserUIDFromCertAuth: gate(fixed, "beta", true),
  CPUManagerPolicyAlphaOptions: gate(fixed, "alpha", false),
  CPUManagerPolicyBetaOptions: gate(fixed, "beta", true),
  CSIVolumeHealth: gate(fixed, "alpha", false),
  ClientsAllowCBOR: gate(fixed, "alpha", false),
  ClientsPreferCBOR: gate(fixed, "alpha", false),
  ClusterTrustBundle: gate(fixed, "beta", false),
  ClusterTrustBundleProjection: gate(fixed, "beta", false),
  ComponentFlagz: gate(fixed, "alpha", false),
  ComponentStatusz: gate(fixed, "alpha", false),
  ContextualLogging: gate(fixed, "beta", true),
  DRAAdminAccess: gate(fixed, "beta", true),
  DRAConsumableCapacity: gate(fixed, "alpha", false),
  DRAExtendedResource: gate(fixed, "alpha", false),
  DRAPrioritizedList: gate(fixed, "beta", true),
  DisableCPUQuotaWithExclusiveCPUs: gate(fixed, "beta", true),
  DisableNodeKubeProxyVersion: gate(fixed, "deprecated", true),
  DynamicResourceAllocation: gate(fixed, "stable", true),
  EventedPLEG: gate(fixed, "alpha", false),
  ExecProbeTimeout: gate(fixed, "stable", true),
  GracefulNodeShutdown: gate(honoured, "beta", true),
  GracefulNodeShutdownBasedOnPodPriority: gate(honoured, "beta", true),
  ImageMaximumGCAge: gate(fixed, "beta", true),
  InOrderInformers: gate(fixed, "beta", true),
  InPlacePodVerticalScaling: gate(fixed, "beta", true),
  InPlacePodVerticalScalingAllocatedStatus: gate(fixed, "deprecated", false),
  InPlacePodVerticalScalingExclusiveCPUs: gate(fixed, "alpha", false),
  InPlacePodVerticalScalingExclusiveMemory: gate(fixed, "alpha", false),
  InTreePluginPortworxUnregister: gate(fixed, "alpha", false),
  InformerResourceVersion: gate(fixed, "alpha", false),
  KubeletPSI: gate(honoured, "beta", true),
  KubeletPodResourcesDynamicResources: gate(fixed, "beta", true),
  KubeletPodResourcesGet: gate(fixed, "beta", true),
  KubeletPodResourcesListUseActivePods: gate(fixed, "deprecated", true),
  KubeletRegistrationGetOnExistsOnly: gate(fixed, "deprecated", false),
  KubeletSeparateDiskGC: gate(fixed, "beta", true),
  KubeletServiceAccountTokenForCredentialProviders: gate(fixed, "beta", true),
  LocalStorageCapacityIsolationFSQuotaMonitoring: gate(fixed, "beta", false),
  LoggingAlphaOptions: gate(fixed, "alpha", false),
  LoggingBetaOptions: gate(fixed, "beta", true),
  MemoryQoS: gate(honoured, "alpha", false),
  MutableCSINodeAllocatableCount: gate(fixed, "beta", false),
  NodeLogQuery: gate(fixed, "beta", false),
  PodAndContainerStatsFromCRI: gate(fixed, "alpha", false),
  PodCertificateRequest: gate(fixed, "alpha", false),
  PodLevelResources: gate(fixed, "beta", true),
  PodLogsQuerySplitStreams: gate(fixed, "alpha", false),
  PodObservedGenerationTracking: gate(fixed, "beta", true),
  PodReadyToStartContainersCondition: gate(fixed, "beta", true),
  PreventStaticPodAPIReferences: gate(fixed, "beta", true),
  ProcMountType: gate(fixed, "beta", true),
  QOSReserved: gate(honoured, "alpha", false),
  ReloadKubeletServerCertificateFile: gate(fixed, "beta", true),
  ResourceHealthStatus: gate(fixed, "alpha", false),
  RuntimeClassInImageCriApi: gate(fixed, "alpha", false),
  SELinuxChangePolicy: gate(fixed, "beta", true),
  SELinuxMount: gate(fixed, "beta", false),
  SELinuxMountReadWriteOncePod: gate(fixed, "beta", true),
  StrictIPCIDRValidation: gate(fixed, "alpha", false),
  SystemdWatchdog: gate(honoured, "beta", true),
  TopologyManagerPolicyAlphaOptions: gate(fixed, "alpha", false),
  TopologyManagerPolicyBetaOptions: gate(fixed, "beta", true),
  UnauthenticatedHTTP2DOSMitigation: gate(fixed, "beta", true),
  WatchListClient: gate(fixed, "beta", false),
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
    StorageVersionMigrator UnknownVersionInteroperabilityProxy UserNamespacesPodSecurityStandards
    WindowsCPUAndMemoryAffinity`),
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
    TranslateStreamCloseWebsocketRequests WatchList WindowsGracefulNodeShutdown`),
  ...gates(elsewhere, "deprecated", false,
    `AllowInsecureKubeletCertificateSigningRequests AllowServiceLBStatusOnNonLB KMSv1
    SeparateCacheWatchRPC WatchFromStorageWithoutResourceVersion WindowsHostNetwork`),
  ...gates(elsewhere, "deprecated", true,
    `AggregatedDiscoveryRemoveBetaType StorageNamespaceIndex`),
  ...gates(locked, "stable", true,
    `APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource AuthorizeNodeWithSelectors
    AuthorizeWithSelectors BtreeWatchCache CPUManagerPolicyOptions CRDValidationRatcheting CSIMigrationPortworx
    ComponentSLIs ConsistentListFromCache CronJobsScheduledAnnotation CustomResourceFieldSelectors
    DisableAllocatorDualWrite HonorPVReclaimPolicy JobBackoffLimitPerIndex JobPodReplacementPolicy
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
    TopologyManagerPolicyOptions VolumeAttributesClass WinDSR WinOverlay`),
]);
