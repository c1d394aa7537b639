// Package supportdesk holds the tests that run the commands cmd/chat and
// cmd/approvals as separate processes on one database. The tools are in the
// package desk.
package supportdesk
