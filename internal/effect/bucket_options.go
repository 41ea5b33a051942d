package effect

import (
	"strings"

	"cikada/internal/shell"
)

const bucketValued = "-h -o -x --acl --backup-dir --bwlimit --ca-bundle --cache-control --case-conflict --checkers " +
	"--checksum-algorithm --checksum-mode --cli-connect-timeout --cli-read-timeout --color --config --content-disposition " +
	"--content-encoding --content-language --content-type --endpoint-url --exclude --exclude-from --expected-size --expires " +
	"--filter --filter-from --grants --include --log-file --log-level --max-age --metadata --metadata-directive --min-age " +
	"--output --page-size --profile --project --query --region --request-payer --source-region --sse --sse-c " +
	"--sse-c-copy-source --sse-c-copy-source-key --sse-c-key --sse-kms-key-id --stats --storage-class --transfers " +
	"--website-redirect"

const gcloudCopyValued = "-a -j -L -s -z --access-token-file --account --additional-headers --billing-project --canned-acl " +
	"--configuration --content-md5 --custom-metadata --custom-time --decryption-keys --encryption-key --flags-file --flatten " +
	"--format --gzip-in-flight --gzip-local --if-generation-match --if-metageneration-match --impersonate-service-account " +
	"--manifest-path --predefined-acl --remove-custom-metadata --retain-until --retention-mode --trace-token " +
	"--update-custom-metadata --verbosity"

const s3cmdCopyValued = "-c -D -m --access_key --access_token --acl-grant --acl-revoke --add-destination --add-encoding-exts " +
	"--add-header --ca-certs --cache-file --config --content-disposition --content-type --default-mime-type --encoding " +
	"--exclude --exclude-from --files-from --host --host-bucket --include --include-from --limit --limit-rate --max-delete " +
	"--mime-type --multipart-chunk-size-mb --region --remove-header --restore-days --restore-priority --rexclude " +
	"--rexclude-from --rinclude --rinclude-from --secret_key --server-side-encryption-kms-id --ssl-cert --ssl-key " +
	"--storage-class --upload-id"

// bucketArgs keeps the programs apart, since a letter that takes a value in one is a switch in another.
func bucketArgs(cmd shell.Command) shell.Args {
	switch words := cmd.Args[1:]; cmd.Name() {
	case "aws":
		return shell.ParseArgs(spreadLists(withoutBareOptions(words), "--grants"), bucketValued)
	case "gcloud":
		return shell.ParseArgs(words, bucketValued+" "+gcloudCopyValued)
	case "gsutil":
		return shell.ParseArgs(shell.ParseLeadingArgs(words, "-h -i -o -u").Operands, "-a -j -L -s -x -y -z")
	case "s3cmd":
		return shell.ParseArgs(words, s3cmdCopyValued)
	default:
		return shell.ParseArgs(words, bucketValued)
	}
}

// withoutBareOptions drops the options of aws whose value may be left out, where it is.
func withoutBareOptions(words []string) (kept []string) {
	for i, word := range words {
		if !oneOf(word, "--request-payer --sse --sse-c --sse-c-copy-source") || i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			kept = append(kept, word)
		}
	}
	return kept
}
