{{/*
How a pod reaches a store, as YAML. Takes (list $ use), where use is archive, backup, or reader for
those who only read the archive. `url` is empty if there is no such store.
*/}}
{{- define "paigow.store" -}}
{{- $ := first . -}}
{{- $store := ternary "backup" "archive" (eq (last .) "backup") -}}
{{- $values := get $.Values $store | default dict -}}
{{- $access := $values -}}
{{- $account := $store -}}
{{- $readers := $values.readers | default dict -}}
{{- if and (eq (last .) "reader") (or $readers.credentialsSecret $readers.serviceAccount $readers.serviceAccountAnnotations) -}}
{{- $access = $readers -}}
{{- $account = "archive-reader" -}}
{{- end -}}
name: {{ $store }}
readOnly: {{ eq (last .) "reader" }}
{{- if or $values.url $values.claim }}
url: {{ $values.url | default (printf "/var/lib/paigow/%s" $store) | quote }}
claim: {{ $values.claim | default "" | quote }}
secret: {{ $access.credentialsSecret | default "" | quote }}
{{- if $access.serviceAccount }}
account: {{ quote $access.serviceAccount }}
{{- else if $access.serviceAccountAnnotations }}
account: {{ include "paigow.name" $ }}-{{ $account }}
newAccount: {suffix: {{ $account }}, annotations: {{ toJson $access.serviceAccountAnnotations }}}
{{- end }}
{{- end }}
{{- end -}}

{{/* The rest take a list of what paigow.store gives. Each is nothing if none has a URL. */}}
{{- define "paigow.storeVariables" -}}
{{- range . }}{{ if .url }}
- {name: PAIGOW_{{ upper .name }}_URL, value: {{ include "paigow.literal" .url }}}
{{- end }}{{ end }}
{{- end -}}

{{- define "paigow.storeCredentials" -}}
{{- $secrets := list -}}
{{- range . }}{{ with .secret }}{{ $secrets = append $secrets (dict "secretRef" (dict "name" .)) }}{{ end }}{{ end -}}
{{- with $secrets }}envFrom: {{ toJson . }}{{ end -}}
{{- end -}}

{{- define "paigow.storeAccount" -}}
{{- $account := "" -}}
{{- range . }}{{ $account = .account | default $account }}{{ end -}}
{{- with $account }}serviceAccountName: {{ quote . }}{{ end -}}
{{- end -}}

{{- define "paigow.storeMounts" -}}
{{- range . }}{{ if .claim }}
- {name: {{ .name }}, mountPath: {{ .url }}, readOnly: {{ .readOnly }}}
{{- end }}{{ end }}
{{- end -}}

{{- define "paigow.storeVolumes" -}}
{{- range . }}{{ if .claim }}
- {name: {{ .name }}, persistentVolumeClaim: {claimName: {{ quote .claim }}}}
{{- end }}{{ end }}
{{- end -}}

{{/* Takes $. The schedules that are on, as YAML, with the defaults that --reuse-values would lack. */}}
{{- define "paigow.chores" -}}
{{- with .Values.archive }}{{ if .olderThan }}
archive: {schedule: {{ .schedule | default "7 * * * *" | quote }}, every: {{ .every | default "1h" }}}
{{- end }}{{ end }}
{{- with .Values.backup }}{{ if or .url .claim }}
backup: {schedule: {{ .schedule | default "37 3 * * *" | quote }}, every: {{ .every | default "1d" }}}
{{- end }}{{ end }}
{{- end -}}

{{/* Takes $. What `paigow backup` needs beside its store. */}}
{{- define "paigow.backupVariables" -}}
{{- with (.Values.backup).recipients }}
- {name: PAIGOW_BACKUP_RECIPIENTS, value: {{ include "paigow.literal" (join "\n" .) }}}
{{- end }}
{{- with (.Values.backup).keep }}
- {name: PAIGOW_BACKUP_KEEP, value: {{ include "paigow.literal" . }}}
{{- end }}
{{- end -}}
