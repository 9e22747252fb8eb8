# The volumes that are in common use.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: volumes}
spec:
  ingress: {secretName: traces-tls}
  volumeMounts:
    - {name: scratch, mountPath: /scratch, subPath: jaeger, mountPropagation: HostToContainer}
    - {name: claim, mountPath: /claim, subPathExpr: $(POD), readOnly: true, recursiveReadOnly: IfPossible, mountPropagation: None}
    - {name: projected, mountPath: /projected}
    - {name: ephemeral, mountPath: /ephemeral}
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: claim, persistentVolumeClaim: {claimName: traces, readOnly: true}}
    - {name: secret, secret: {secretName: files, defaultMode: 0440, optional: true, items: [{key: ca.crt, path: tls/ca.crt, mode: 0400}]}}
    - {name: map, configMap: {name: files, defaultMode: 0444, optional: true, items: [{key: ui, path: ui.json}]}}
    - {name: nfs, nfs: {server: nfs.example.com, path: /traces, readOnly: true}}
    - name: csi
      csi: {driver: secrets-store.csi.k8s.io, readOnly: true, fsType: ext4, volumeAttributes: {class: vault}, nodePublishSecretRef: {name: vault}}
    - name: downward
      downwardAPI:
        defaultMode: 0444
        items:
          - {path: labels, mode: 0400, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, resourceFieldRef: {containerName: jaeger, resource: limits.cpu, divisor: 1m}}
    - name: projected
      projected:
        defaultMode: 0440
        sources:
          - secret: {name: files, optional: true, items: [{key: a, path: a}, {key: b, path: b}]}
          - configMap: {name: files, optional: true, items: [{key: c, path: c}]}
          - downwardAPI: {items: [{path: d, mode: 0400, resourceFieldRef: {containerName: jaeger, resource: requests.memory}}]}
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - clusterTrustBundle: {path: roots, signerName: example.com/signer, labelSelector: {matchLabels: {live: "yes"}}, optional: true}
          - clusterTrustBundle: {path: root, name: "example.com:signer:root"}
          - podCertificate:
              signerName: example.com/signer
              keyType: ED25519
              maxExpirationSeconds: 7200
              credentialBundlePath: bundle.pem
              keyPath: key.pem
              certificateChainPath: chain.pem
    - name: ephemeral
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {team: shop}, annotations: {example.com/backup: daily}}
          spec:
            accessModes: [ReadWriteOnce, ReadOnlyMany]
            resources: {requests: {storage: 10Gi}, limits: {storage: 20Gi}}
            storageClassName: fast
            volumeAttributesClassName: gold
            volumeMode: Filesystem
            volumeName: traces
            selector: {matchLabels: {disk: fast}}
            dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
            dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday, namespace: ""}
