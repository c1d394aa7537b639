// Package adapter holds what the provider adapters share. A [Model] encodes the
// [Tools] of a request, tidies the history for its [Target], and has the adapter
// send both; [Read] gives the reply, whole or streamed, to the adapter's [Reader].
//
// The adapters pass raw JSON through each SDK's client, because the SDKs' own
// types reorder properties, round integers and drop fields that a provider
// wants back. This package imports no SDK.
package adapter
