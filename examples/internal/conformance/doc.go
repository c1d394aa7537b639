// Package conformance holds no code. Its tests put every adapter through the same
// scenarios, on all four APIs, plain and streamed, against the scripted server.
package conformance
