# One Kerberos login by password, and one by a keytab at Jaeger v1's default path.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: kerberos}
spec:
  strategy: streaming
  storage: {type: grpc, options: {grpc-storage.server: "store:17271"}}
  volumes: [{name: krb, configMap: {name: krb}}, {name: keytab, secret: {secretName: keytab}}]
  volumeMounts: [{name: krb, mountPath: /etc/krb5.conf, subPath: krb5.conf}]
  collector:
    options:
      kafka.producer: {brokers: "bus:9092", authentication: kerberos, kerberos: {realm: EXAMPLE.COM, username: writer, password: "12345"}}
  ingester:
    volumeMounts: [{name: keytab, mountPath: /etc/security}]
    options:
      kafka.consumer: {brokers: "bus:9092", authentication: kerberos, kerberos: {realm: EXAMPLE.COM, username: reader, use-keytab: true}}
