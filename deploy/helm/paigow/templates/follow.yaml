{{- if (.Values.follow).enabled }}
{{- $this := list $ "follow" }}
{{- $follow := .Values.follow }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "paigow.metadata" $this | nindent 2 }}
  # Its findings are evidence, and outlive the release.
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $follow.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $follow.storage }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "paigow.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  # A folder has one follower at a time.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "paigow.selector" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- include "paigow.labels" $this | nindent 8 }}
      {{- with $follow.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "paigow.pod" (list $ .Values.podUser .Values.defaults) | nindent 6 }}
      containers:
        - name: follow
          {{- include "paigow.container" $ | nindent 10 }}
          command:
            - paigow
            - audit
            - follow
            - /var/lib/paigow/follow
            - --address={{ include "paigow.name" $ }}-gateway:8701
            - --token-file=/etc/paigow/token/token
            - --metrics=0.0.0.0:8703
            - --json
            {{- if $follow.copy }}
            - --copy
            {{- end }}
            {{- range $follow.keys }}
            - {{ printf "--key=%s" . | quote }}
            {{- end }}
            {{- range .Values.witnesses }}
            - {{ include "paigow.literal" (printf "--witness=%s" .key) }}
            {{- end }}
          env:
            # SQLite's large sorts would not fit in /tmp.
            - {name: SQLITE_TMPDIR, value: /var/lib/paigow}
          ports:
            - {name: metrics, containerPort: 8703}
          resources: {{ toJson $follow.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /var/lib/paigow}
            - {name: token, mountPath: /etc/paigow/token, readOnly: true}
      volumes:
        {{- include "paigow.scratchVolume" $ | nindent 8 }}
        - name: data
          persistentVolumeClaim: {claimName: {{ include "paigow.name" $ }}-follow}
        - name: token
          secret:
            secretName: {{ quote $follow.tokenSecret.name }}
            items: [{key: {{ quote $follow.tokenSecret.key }}, path: token}]
            defaultMode: 288
{{- end }}
