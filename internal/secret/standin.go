package secret

import (
	"crypto/sha3"
	"strings"
)

// StandIn returns a text that looks like a secret to a program that checks its shape: it has the same
// length and public start, and the rest is drawn from a seed and needs no escaping anywhere.
// Kept is the length of that start.
func StandIn(value, seed string) (standIn string, kept int) {
	kept = publicStart(value)
	rest := []byte(value[kept:])
	alphabet := "0123456789"
	switch hidden := strings.NewReplacer("-", "", "_", "", ".", "").Replace(value[kept:]); {
	case all(hidden, isHex) && hidden == strings.ToLower(hidden):
		alphabet += "abcdef"
	case all(hidden, isUpperAlnum):
		alphabet += "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	default:
		alphabet += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	}
	for i, drawn := range sha3.SumSHAKE256([]byte(seed), len(rest)) {
		if !strings.ContainsRune("-_.", rune(rest[i])) {
			rest[i] = alphabet[int(drawn)%len(alphabet)]
		}
	}
	return value[:kept] + string(rest), kept
}

// publicStart measures the part of a token that is no secret: its prefix, or the account or claims before its last part.
func publicStart(value string) int {
	tokens := findTokens(value, false)
	if len(tokens) != 1 || tokens[0].Start != 0 {
		return 0
	}
	const shortestRest = 16
	start := strings.LastIndexAny(value, ".:") + 1
	for _, candidate := range shapesByFirstByte()[value[0]] {
		if strings.HasPrefix(value, candidate.prefix) {
			if start = len(candidate.prefix); strings.HasSuffix(candidate.prefix, "/") {
				start = strings.LastIndexByte(value, '/') + 1
			}
			break
		}
	}
	return min(start, max(len(value)-shortestRest, 0))
}

// IsSealed reports whether a value is one of OpenClaw's own placeholders. It is ciphertext,
// which only the host's proxy opens, and only for the servers that the owner chose.
func IsSealed(value string) bool {
	return strings.HasPrefix(value, SealedPrefix) && strings.HasSuffix(value, ".end")
}

// SealedPrefix begins every value that [IsSealed] accepts.
const SealedPrefix = "oc-sent-v2."
