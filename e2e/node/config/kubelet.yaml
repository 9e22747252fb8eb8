apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication:
  x509: {clientCAFile: "{{.ClientCA}}"}
clusterDNS: ["{{.IP}}"]
clusterDomain: "{{.Domain}}"
resolvConf: ""
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
# The default is under /usr, where the kubelet would create it on the machine.
volumePluginDir: /var/lib/kubelet/volume-plugins
# A full disk must neither evict pods nor delete images, which cannot be pulled again.
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
