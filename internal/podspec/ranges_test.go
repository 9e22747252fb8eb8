package podspec_test

import (
	"testing"

	"github.com/usher-operator/usher/internal/podspec"
)

func TestSecurityContextsTakeOnlyLinuxIDsAndKnownWords(t *testing.T) {
	expectFields(t, podspec.ValidatePodSecurity, map[string]string{
		`{runAsUser: 0, runAsGroup: 2147483647, fsGroupChangePolicy: OnRootMismatch, supplementalGroupsPolicy: Strict}`: "",
		`{runAsUser: -1, runAsGroup: 2147483648, fsGroup: -1}`:                                                          "x.runAsUser x.runAsGroup x.fsGroup",
		`{supplementalGroups: [0, -1]}`:                                                                                 "x.supplementalGroups[1]",
		`{fsGroupChangePolicy: "", supplementalGroupsPolicy: merge}`:                                                    "x.supplementalGroupsPolicy x.fsGroupChangePolicy",
		`{seccompProfile: {type: runtimeDefault}, appArmorProfile: {type: ""}}`:                                         "x.seccompProfile.type x.appArmorProfile.type",
		`{seccompProfile: {type: Localhost}, appArmorProfile: {type: Unconfined, localhostProfile: a}}`:                 "x.seccompProfile.localhostProfile x.appArmorProfile.localhostProfile",
	})
	expectFields(t, podspec.ValidateContainerSecurity, map[string]string{
		`{runAsUser: 1, procMount: Default, appArmorProfile: {type: Localhost, localhostProfile: a}}`: "",
		`{runAsUser: -1, runAsGroup: -1, procMount: Unmasked}`:                                        "x.runAsUser x.runAsGroup x.procMount",
		`{runAsUser: 0, runAsNonRoot: true}`:                                                          "x.runAsUser",
	})
}

func TestAProbesNumbersHaveTheAPIServersRanges(t *testing.T) {
	expectFields(t, podspec.ValidateLivenessProbe, map[string]string{
		`{successThreshold: 1, terminationGracePeriodSeconds: 1, httpGet: {port: 1, scheme: HTTPS}}`: "",
		`{initialDelaySeconds: -1, timeoutSeconds: -1, periodSeconds: -1}`:                           "x.initialDelaySeconds x.timeoutSeconds x.periodSeconds",
		`{successThreshold: 2, failureThreshold: -1, terminationGracePeriodSeconds: 0}`:              "x.successThreshold x.failureThreshold x.terminationGracePeriodSeconds",
		`{httpGet: {port: 1, scheme: https}}`:                                                        "x.httpGet.scheme",
	})
}

func TestANodesFieldsAreMatchedMoreStrictlyThanItsLabels(t *testing.T) {
	const soft = "preferredDuringSchedulingIgnoredDuringExecution"
	prefer := func(term string) string { return `{nodeAffinity: {` + soft + `: [` + term + `]}}` }
	at := "x.nodeAffinity." + soft + "[0]."
	expectFields(t, podspec.ValidateAffinity, map[string]string{
		prefer(`{weight: 100, preference: {matchExpressions: [{key: a, operator: Exists}]}}`): "",
		prefer(`{weight: 101}`): at + "weight",
		prefer(`{weight: 1, preference: {matchExpressions: [{key: a, operator: exists}]}}`):                     at + "preference.matchExpressions[0].operator",
		prefer(`{weight: 1, preference: {matchFields: [{key: metadata.name, operator: Exists, values: [a]}]}}`): at + "preference.matchFields[0].operator",
		prefer(`{weight: 1, preference: {matchFields: [{key: a, operator: In, values: [a]}]}}`):                 at + "preference.matchFields[0].key",
	})
}

func TestVariablesAndVolumesReadDifferentPartsOfAPod(t *testing.T) {
	variable := func(source string) string { return `[{name: A, valueFrom: ` + source + `}]` }
	expectFields(t, podspec.ValidateEnv, map[string]string{
		variable(`{fieldRef: {apiVersion: v1, fieldPath: status.podIP}}`):       "",
		variable(`{fieldRef: {apiVersion: v2, fieldPath: metadata.labels}}`):    "x[0].valueFrom.fieldRef.apiVersion x[0].valueFrom.fieldRef.fieldPath",
		variable(`{resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}`): "",
		variable(`{resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}`):    "x[0].valueFrom.resourceFieldRef.divisor",
		variable(`{resourceFieldRef: {resource: limit.memory}}`):                "x[0].valueFrom.resourceFieldRef.resource",
	})
	expectFields(t, podspec.ValidateVolumes, map[string]string{
		`[{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.labels}}]}}]`: "",
		`[{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: status.podIP}}]}}]`:    "x[0].downwardAPI.items[0].fieldRef.fieldPath",
	})
}

func TestAFileModeHoldsOnlyPermissionBits(t *testing.T) {
	expectFields(t, podspec.ValidateVolumes, map[string]string{
		`[{name: a, secret: {secretName: a, defaultMode: 511, items: [{key: a, path: a, mode: 0}]}}]`: "",
		`[{name: a, secret: {secretName: a, defaultMode: 512}}]`:                                      "x[0].secret.defaultMode",
		`[{name: a, configMap: {name: a, items: [{key: a, path: a, mode: -1}]}}]`:                     "x[0].configMap.items[0].mode",
	})
}

func TestTokensAndClaimsHaveTheAPIServersLimits(t *testing.T) {
	expectFields(t, podspec.ValidateVolumes, map[string]string{
		`[{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 600}}]}}]`:                      "",
		`[{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 599}}]}}]`:                      "x[0].projected.sources[0].serviceAccountToken.expirationSeconds",
		`[{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [RWO], resources: {requests: {storage: 1Gi}}}}}}]`: "x[0].ephemeral.volumeClaimTemplate.spec.accessModes[0]",
	})
}
