// Package adapter holds what the provider adapters share: the tools of a
// request and their limits, the tidying of a history on its way out, and the
// reading of a reply, whole or streamed.
//
// The adapters pass raw JSON through each SDK's client, because the SDKs' own
// types reorder properties, round integers and drop fields that a provider
// wants back. This package imports no SDK.
package adapter
