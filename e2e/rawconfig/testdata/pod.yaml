# The part of the spec that every sample shares. The sandbox has the same files and variables.
env:
  - {name: BATCH_SIZE, value: "512"}
  - {name: WAIT, value: 2s}
  - {name: TOKEN, value: "12345"}
  - {name: BROKERS, value: "[127.0.0.1:9092]"}
  - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
volumes:
  - name: files
    secret:
      secretName: files
      items:
        - {key: tls.crt, path: tls.crt}
        - {key: tls.key, path: tls.key}
        - {key: token, path: token}
        - {key: empty.json, path: empty.json}
        - {key: krb5.conf, path: krb5.conf}
  - {name: data, emptyDir: {}}
volumeMounts:
  - {name: files, mountPath: /files}
  - {name: data, mountPath: /data}
