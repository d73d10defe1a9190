{{- $accounts := dict }}
{{- range list "archive" "reader" "backup" }}
{{- with (include "paigow.store" (list $ .) | fromYaml).newAccount }}{{ $_ := set $accounts .suffix .annotations }}{{ end }}
{{- end }}
{{- range $suffix, $annotations := $accounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "paigow.metadata" (list $ $suffix) | nindent 2 }}
  annotations: {{ toJson $annotations }}
automountServiceAccountToken: false
{{- end }}

{{- $serversVolume := include "paigow.serversVolume" $ }}
{{- range $chore, $timing := include "paigow.chores" $ | fromYaml }}
{{- $this := list $ $chore }}
{{- $stores := list (include "paigow.store" $this | fromYaml) }}
{{- $isBackup := eq $chore "backup" }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "paigow.metadata" $this | nindent 2 }}
spec:
  schedule: {{ quote $timing.schedule }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  suspend: {{ $.Values.stopped | default false }}
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {{- merge (include "paigow.labels" $this | fromYaml) ($.Values.jobs.podLabels | default dict) | toYaml | nindent 12 }}
          {{- with $.Values.jobs.podAnnotations }}
          annotations: {{ toJson . }}
          {{- end }}
        spec:
          {{- include "paigow.pod" (list $ $.Values.podUser $.Values.defaults) | nindent 10 }}
          {{- with include "paigow.storeAccount" $stores }}{{ nindent 10 . }}{{ end }}
          restartPolicy: Never
          containers:
            - name: {{ $chore }}
              {{- include "paigow.container" $ | nindent 14 }}
              {{- if $isBackup }}
              command: [paigow, backup]
              {{- else }}
              command: [paigow, admin, archive, --older-than={{ $.Values.archive.olderThan }}]
              {{- end }}
              {{- with include "paigow.storeCredentials" $stores }}{{ nindent 14 . }}{{ end }}
              env:
                {{- include "paigow.ownerVariables" $ | nindent 16 }}
                {{- include "paigow.storeVariables" $stores | trim | nindent 16 }}
                {{- if $isBackup }}
                - {name: PAIGOW_KEYS_DIR, value: /etc/paigow/keys}
                {{- include "paigow.backupVariables" $ | trim | nindent 16 }}
                {{- end }}
              resources: {{ toJson $.Values.jobs.resources }}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                {{- if $isBackup }}
                - {name: keys, mountPath: /etc/paigow/keys, readOnly: true}
                {{- end }}
                {{- if $serversVolume }}
                - {name: servers, mountPath: /etc/paigow/servers, readOnly: true}
                {{- end }}
                {{- with include "paigow.storeMounts" $stores }}{{ trim . | nindent 16 }}{{ end }}
          volumes:
            # On disk, since it holds the encrypted backup until that has been read back.
            - {name: tmp, emptyDir: {}}
            {{- if $isBackup }}
            - name: keys
              secret: {secretName: {{ include "paigow.keysSecret" $ | quote }}, defaultMode: 288}
            {{- end }}
            {{- with $serversVolume }}{{ nindent 12 . }}{{ end }}
            {{- with include "paigow.storeVolumes" $stores }}{{ trim . | nindent 12 }}{{ end }}
{{- end }}
