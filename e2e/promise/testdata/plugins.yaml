# The volume plugins that were built into Kubernetes before CSI.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: plugins}
spec:
  allInOne:
    livenessProbe: {exec: {command: [/bin/true]}}
    volumes:
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1, fsType: ext4, partition: 1, readOnly: true}}
      - {name: gce, gcePersistentDisk: {pdName: traces, fsType: ext4, partition: 1, readOnly: true}}
      - {name: azure, azureDisk: {diskName: traces, diskURI: /subscriptions/a/disks/b, kind: Managed, cachingMode: ReadOnly, fsType: ext4, readOnly: true}}
      - {name: share, azureFile: {secretName: azure, shareName: traces, readOnly: true}}
      - {name: ceph, cephfs: {monitors: ["ceph:6789"], path: /traces, user: admin, secretFile: /etc/ceph/key, secretRef: {name: ceph}, readOnly: true}}
      - {name: cinder, cinder: {volumeID: a1, fsType: ext4, readOnly: true, secretRef: {name: cinder}}}
      - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2, fsType: ext4, readOnly: true}}
      - {name: wwid, fc: {wwids: [3600508b400105e21]}}
      - {name: flex, flexVolume: {driver: example.com/lvm, fsType: ext4, secretRef: {name: flex}, readOnly: true, options: {size: 1G}}}
      - {name: flocker, flocker: {datasetName: traces}}
      - {name: dataset, flocker: {datasetUUID: a1}}
      - {name: git, gitRepo: {repository: "https://git.example.com/ui.git", revision: main, directory: ui}}
      - {name: gluster, glusterfs: {endpoints: gluster, path: traces, readOnly: true}}
      - name: iscsi
        iscsi:
          targetPortal: "192.0.2.1:3260"
          portals: ["192.0.2.2:3260"]
          iqn: iqn.2001-04.com.example:traces
          initiatorName: eui.02004567A425678D
          iscsiInterface: default
          lun: 1
          fsType: ext4
          readOnly: true
          chapAuthDiscovery: true
          chapAuthSession: true
          secretRef: {name: chap}
      - {name: photon, photonPersistentDisk: {pdID: a1, fsType: ext4}}
      - {name: portworx, portworxVolume: {volumeID: a1, fsType: ext4, readOnly: true}}
      - {name: quobyte, quobyte: {registry: "a:7861,b:7861", volume: traces, user: root, group: root, tenant: shop, readOnly: true}}
      - {name: rbd, rbd: {monitors: ["ceph:6789"], image: traces, fsType: ext4, pool: rbd, user: admin, keyring: /etc/ceph/keyring, secretRef: {name: ceph}, readOnly: true}}
      - name: scaleio
        scaleIO: {gateway: "https://gateway", system: a, volumeName: traces, secretRef: {name: scaleio}, sslEnabled: true,
          protectionDomain: a, storagePool: a, storageMode: ThinProvisioned, fsType: xfs, readOnly: true}
      - {name: storageos, storageos: {volumeName: traces, volumeNamespace: shop, fsType: ext4, readOnly: true, secretRef: {name: storageos}}}
      - {name: vsphere, vsphereVolume: {volumePath: "[store] traces.vmdk", fsType: ext4, storagePolicyName: gold, storagePolicyID: a1}}
