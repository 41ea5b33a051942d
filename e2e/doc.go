//go:build openclaw

// Package e2e tests Cikada inside the real OpenClaw gateway. Run it with
// scripts/test-openclaw.
//
// Outcomes are read from the mocks' records, the model's prompts, the chats and
// the files. TestUnguarded is the control: there the case studies succeed, by
// the same steps that TestGuarded expects to fail. TestLearning shows that
// OpenClaw's own ways of learning go on under the guard.
package e2e
