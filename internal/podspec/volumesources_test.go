package podspec_test

import (
	"strings"
	"testing"

	"github.com/usher-operator/usher/internal/podspec"
)

func TestEachFileOfAProjectedVolumeHasItsOwnPath(t *testing.T) {
	const secret, at = `{secret: {name: s, items: [{key: k, path: a}]}}`, "x[0].projected.sources[1]."
	after := func(source string) string {
		return `[{name: v, projected: {sources: [` + secret + `, ` + source + `]}}]`
	}
	expectFields(t, podspec.ValidateVolumeSources, map[string]string{
		after(`{configMap: {name: c, items: [{key: k, path: b}]}}`): "",
		after(`{serviceAccountToken: {path: a}}`):                   "",
		after(secret): at + "secret.items[0].path",
		after(`{configMap: {name: c, items: [{key: k, path: a}]}}`):                    at + "configMap.items[0].path",
		after(`{downwardAPI: {items: [{path: a}]}}`):                                   at + "downwardAPI.items[0].path",
		after(`{clusterTrustBundle: {name: b, path: a}}`):                              at + "clusterTrustBundle.path",
		after(`{podCertificate: {signerName: a.com/b, keyType: ED25519, keyPath: a}}`): at + "podCertificate.keyPath",
	})
}

func TestProjectedCertificatesNameASignerAndAFile(t *testing.T) {
	const at = "x[0].projected.sources[0]."
	only := func(source string) string { return `[{name: v, projected: {sources: [{` + source + `}]}}]` }
	expectFields(t, podspec.ValidateVolumeSources, map[string]string{
		only(`clusterTrustBundle: {name: "a.com:b:c", path: a}`):                                                         "",
		only(`clusterTrustBundle: {path: a}`):                                                                            at + "clusterTrustBundle",
		only(`clusterTrustBundle: {signerName: signer, path: /a}`):                                                       at + "clusterTrustBundle.path " + at + "clusterTrustBundle.signerName",
		only(`clusterTrustBundle: {name: a, labelSelector: {}, path: a}`):                                                at + "clusterTrustBundle.labelSelector",
		only(`podCertificate: {signerName: a.com/b, keyType: RSA}`):                                                      at + "podCertificate.keyType " + at + "podCertificate",
		only(`podCertificate: {signerName: a.com/b, keyType: ED25519, keyPath: a, maxExpirationSeconds: 90000}`):         "",
		only(`podCertificate: {signerName: kubernetes.io/b, keyType: ED25519, keyPath: a, maxExpirationSeconds: 90000}`): at + "podCertificate.maxExpirationSeconds",
	})
}

func TestEveryKindOfVolumeMustBeComplete(t *testing.T) {
	volume := func(source string) string { return `[{name: v, ` + source + `}]` }
	expectFields(t, podspec.ValidateVolumeSources, map[string]string{
		volume(`hostPath: {path: /a, type: ""}`):                                                                 "",
		volume(`hostPath: {path: /a, type: directory}`):                                                          "x[0].hostPath.type",
		volume(`image: {reference: "a:1", pullPolicy: Never}`):                                                   "",
		volume(`image: {pullPolicy: never}`):                                                                     "x[0].image.reference x[0].image.pullPolicy",
		volume(`csi: {driver: a, nodePublishSecretRef: {}}`):                                                     "x[0].csi.nodePublishSecretRef.name",
		volume(`csi: {driver: ` + strings.Repeat("a", 64) + `}`):                                                 "x[0].csi.driver",
		volume(`downwardAPI: {defaultMode: 644}`):                                                                "x[0].downwardAPI.defaultMode",
		volume(`downwardAPI: {items: [{resourceFieldRef: {containerName: a, resource: limits.hugepages-2Mi}}]}`): "",
		volume(`downwardAPI: {items: [{resourceFieldRef: {resource: limits.cpu}}]}`):                             "x[0].downwardAPI.items[0].resourceFieldRef.containerName",
		volume(`awsElasticBlockStore: {partition: 256}`):                                                         "x[0].awsElasticBlockStore.volumeID x[0].awsElasticBlockStore.partition",
		volume(`azureDisk: {diskName: a, diskURI: /subscriptions/a}`):                                            "x[0].azureDisk.diskURI",
		volume(`azureFile: {secretName: a}`):                                                                     "x[0].azureFile.shareName",
		volume(`fc: {targetWWNs: [a]}`):                                                                          "x[0].fc.lun",
		volume(`iscsi: {targetPortal: a, iqn: iqn.example, chapAuthSession: true}`):                              "x[0].iscsi.iqn x[0].iscsi.secretRef",
		volume(`flexVolume: {driver: a, options: {k8s.io/a: b}}`):                                                "x[0].flexVolume.options[k8s.io/a]",
		volume(`rbd: {image: a}`):                                                                                "x[0].rbd.monitors",
	})
}

func TestAClaimsTemplateMustMakeAValidClaim(t *testing.T) {
	const at = "x[0].ephemeral.volumeClaimTemplate."
	claim := func(template string) string {
		return `[{name: v, ephemeral: {volumeClaimTemplate: {` + template + `}}}]`
	}
	expectFields(t, podspec.ValidateVolumeSources, map[string]string{
		claim(`metadata: {labels: {a: b}}, spec: {storageClassName: "", dataSource: {kind: PersistentVolumeClaim, name: a}}`): "",
		claim(`metadata: {name: a}`):                                                                                 at + "metadata",
		claim(`spec: {storageClassName: Fast, volumeMode: block}`):                                                   at + "spec.storageClassName " + at + "spec.volumeMode",
		claim(`spec: {accessModes: [ReadWriteOnce, ReadWriteOncePod]}`):                                              at + "spec.accessModes",
		claim(`spec: {dataSource: {kind: VolumeSnapshot, name: a}}`):                                                 at + "spec.dataSource.kind",
		claim(`spec: {dataSource: {apiGroup: a, kind: A, name: a}, dataSourceRef: {apiGroup: a, kind: A, name: b}}`): at + "spec.dataSource",
	})
}
