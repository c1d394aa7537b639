// Package conformance puts every adapter through the same scenarios, on all four APIs, plain and streamed, against the
// scripted server. Apart from its tests it holds only the tools and the answer that they generate code for.
package conformance
