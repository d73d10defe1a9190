{{- if .Values.toolbox.enabled }}
{{- $this := list $ "toolbox" }}
{{- $serversVolume := include "paigow.serversVolume" $ }}
{{- $stores := list (include "paigow.store" (list $ "reader") | fromYaml) (include "paigow.store" (list $ "backup") | fromYaml) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "paigow.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "paigow.selector" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "paigow.labels" $this | fromYaml) (.Values.jobs.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.jobs.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "paigow.pod" (list $ .Values.podUser .Values.defaults) | nindent 6 }}
      {{- with include "paigow.storeAccount" $stores }}{{ nindent 6 . }}{{ end }}
      # As a container's first process, sleep ignores SIGTERM.
      terminationGracePeriodSeconds: 2
      containers:
        - name: toolbox
          {{- include "paigow.container" $ | nindent 10 }}
          command: [sleep, infinity]
          {{- with include "paigow.storeCredentials" $stores }}{{ nindent 10 . }}{{ end }}
          env:
            {{- include "paigow.ownerVariables" $ | nindent 12 }}
            - {name: PAIGOW_KEYS_DIR, value: /etc/paigow/keys}
            - {name: PAIGOW_ADDRESS, value: "{{ include "paigow.name" $ }}-gateway:8701"}
            {{- with include "paigow.witnessesVariable" $ }}{{ nindent 12 . }}{{ end }}
            {{- with include "paigow.storeVariables" $stores }}{{ trim . | nindent 12 }}{{ end }}
            {{- with include "paigow.backupVariables" $ }}{{ trim . | nindent 12 }}{{ end }}
          resources: {{ toJson .Values.jobs.resources }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: keys, mountPath: /etc/paigow/keys, readOnly: true}
            {{- if $serversVolume }}
            - {name: servers, mountPath: /etc/paigow/servers, readOnly: true}
            {{- end }}
            {{- with include "paigow.storeMounts" $stores }}{{ trim . | nindent 12 }}{{ end }}
      volumes:
        # On disk, since it may have to hold a backup.
        - {name: tmp, emptyDir: {}}
        - name: keys
          secret: {secretName: {{ include "paigow.keysSecret" $ | quote }}, defaultMode: 288}
        {{- with $serversVolume }}{{ nindent 8 . }}{{ end }}
        {{- with include "paigow.storeVolumes" $stores }}{{ trim . | nindent 8 }}{{ end }}
{{- end }}
