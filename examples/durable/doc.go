// Package durable holds the test that runs the commands cmd/worker and cmd/starter
// against a Temporal server. The workflow is in the package agent.
package durable
