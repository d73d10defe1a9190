# docs/kubernetes.md is the guide. values.schema.json refuses a key or a value that is wrong.

image:
  repository: paigow
  # By default the chart's appVersion. A digest, if given, is used instead.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The text of the game's TOML file: --set-file game=game.toml
game: ""

# The page's address in invitations and links. By default, that of the Ingress or the route.
publicUrl: ""
# The origins whose pages may call the RPCs on the page's port, such as https://app.example.org.
webOrigins: []
# Your own proxies before the gateway that add to X-Forwarded-For. "auto" is 1 with an Ingress or
# a route, and 0 without.
proxies: auto

# Single sign-on by OpenID Connect, as docs/club.md says. The issuer turns it on.
signOn:
  issuer: ""
  clientId: ""
  # Left out for a public client.
  clientSecret: {name: "", key: secret}
  # What the page calls the provider. By default, its host.
  name: ""

# Email, for forgotten passwords. The URL turns it on: smtp://host:587 or smtps://host:465.
mail:
  url: ""
  from: ""
  username: ""
  passwordSecret: {name: "", key: password}

# One Postgres and one Kafka inside the release, with no replica, backup or TLS.
trial:
  enabled: false
  # By default the cluster's.
  storageClass: ""
  postgres:
    image: postgres:17.10
    storage: 5Gi
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}
  kafka:
    image: apache/kafka:4.4.0
    storage: 5Gi
    resources:
      requests: {cpu: 100m, memory: 384Mi}
      limits: {memory: 768Mi}

postgres:
  host: ""
  port: 5432
  database: paigow
  # Owns the database and may create roles. No service signs in with it.
  user: paigow
  passwordSecret: {name: "", key: password}
  # A Secret with the passwords `lobby`, `table` and `settlement`. By default one is made.
  rolesSecret: ""
  # "auto" is verify-full with an authority, and require without.
  sslMode: auto
  caSecret: {name: "", key: ca.crt}

kafka:
  # host:port, with commas. Without it, consumers read the log by the direct feed.
  bootstrap: ""
  topic: paigow.table-events.v1
  # An authority or a client certificate implies it.
  tls: false
  caSecret: {name: "", key: ca.crt}
  clientSecret: {name: "", certKey: tls.crt, keyKey: tls.key}
  # Turns on SASL.
  username: ""
  passwordSecret: {name: "", key: password}
  saslMechanism: SCRAM-SHA-512

keys:
  # A Secret with the five files of `paigow secrets folder`. By default one is made.
  existingSecret: ""

# Mutual TLS between the services, from a Secret with ca.crt, tls.crt and tls.key.
internalTls:
  secret: ""
  # A DNS name in that certificate.
  name: paigow

# The gateway's Service: the page on 8700 and gRPC on 8701.
service:
  type: ClusterIP
  annotations: {}

ingress:
  enabled: false
  className: ""
  page: {host: "", tlsSecret: "", annotations: {}}
  # Left out if it has no host.
  grpc: {host: "", tlsSecret: "", annotations: {}}

gatewayApi:
  enabled: false
  parentRefs: []
  # What the Gateway's listener speaks.
  scheme: https
  pageHost: ""
  # Left out if empty.
  grpcHost: ""
  # The time limit of a request to the page, whose socket stays open: 0s is none. By default it is the
  # controller's own, since not every controller takes this.
  pageTimeout: ""
  # For Envoy Gateway, which ends a stream after 15 s: lifts the time limit of both routes.
  envoyGateway: false

networkPolicy:
  enabled: true
  # Who may reach the page and public gRPC. Empty is anyone.
  playersFrom: []
  # Who may read /metrics. Empty is nobody.
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}

monitoring:
  # These two need the Prometheus Operator, and the labels that your Prometheus selects.
  podMonitor: {enabled: false, labels: {}, interval: 30s}
  rules: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

tracing:
  # A collector's OTLP gRPC port, such as http://collector.monitoring:4317
  endpoint: ""
  ratio: 0.01

# The user and group of every pod but the trial's. Set them to null where the cluster assigns them.
podUser: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}

# An idle pod with every key and the database owner's password, for `paigow backup` and `restore`.
toolbox:
  enabled: false

# Who cosigns the log's checkpoints. Each is {key: NAME+1a2b3c4d+B…, url: https://…}.
witnesses: []

# `paigow audit follow`, which verifies the log as it grows.
follow:
  enabled: false
  # A Secret with an auditor's token. A renewed one is taken without a restart.
  tokenSecret: {name: "", key: token}
  # The operator's public keys, in hex. By default, those that it first sees.
  keys: []
  # Keeps every event too.
  copy: false
  storage: 5Gi
  # By default the cluster's.
  storageClass: ""
  podAnnotations: {}
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 1Gi}

# Where old rounds go, as docs/archive.md says. The table service and settlement read it.
archive:
  # A bucket, such as s3://club/paigow. Or else a PersistentVolumeClaim that many pods can mount.
  url: ""
  claim: ""
  # The age at which rounds move, such as 30d. It turns on the archiver's CronJob.
  olderThan: ""
  # Both or neither: a cron line in UTC, and for the alert, the time between its runs.
  # By default "7 * * * *" and 1h.
  schedule: ""
  every: ""
  # A Secret of variables, such as AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.
  credentialsSecret: ""
  # For workload identity: a ServiceAccount of yours, or the annotations of one for the chart to make.
  serviceAccount: ""
  serviceAccountAnnotations: {}
  # The same three, for the services and the toolbox, which only read. By default, those above.
  readers: {credentialsSecret: "", serviceAccount: "", serviceAccountAnnotations: {}}

# Encrypted backups, by a CronJob. The URL or the claim turns them on.
backup:
  url: ""
  claim: ""
  # Public keys: age1…, ssh-ed25519 or ssh-rsa.
  recipients: []
  # By default last=3,daily=7,weekly=4,monthly=6.
  keep: ""
  # As under archive. By default "37 3 * * *" and 1d.
  schedule: ""
  every: ""
  credentialsSecret: ""
  serviceAccount: ""
  serviceAccountAnnotations: {}

# Runs no replica of any service and no CronJob, as a restore needs.
stopped: false

# The toolbox takes these annotations and resources too.
jobs:
  # For each of Postgres and Kafka to answer.
  waitSeconds: 120
  # For the CronJobs and the toolbox, as Azure's workload identity needs.
  podLabels: {}
  podAnnotations: {}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}

# For all four services. Each can override any of it under its own name, below.
defaults:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, cpuPercent: 70}
  # A replica is one process that uses one core at most, so add replicas and not cores.
  resources:
    requests: {cpu: 250m, memory: 192Mi}
    limits: {memory: 1Gi}
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  spread:
    over: [topology.kubernetes.io/zone, kubernetes.io/hostname]
    whenUnsatisfiable: ScheduleAnyway
  # An old pod stays until its successor has been ready this long, and DNS caches have heard of it.
  minReadySeconds: 30
  # From a pod's deletion to its SIGTERM, for load balancers to stop sending to it.
  drainSeconds: 0
  # More variables of docs/configuration.md, such as PAIGOW_LOG_LEVEL: debug
  settings: {}
  podAnnotations: {}
  podLabels: {}
  # The jobs follow these three too.
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  affinity: {}

lobby: {}
table: {}
settlement: {}
gateway:
  drainSeconds: 10
