// Package google makes tools of the gRPC client of a Google API, whose descriptors have field behaviors.
package google

import (
	"context"

	"cloud.google.com/go/secretmanager/apiv1/secretmanagerpb"
)

//go:generate go tool toolgen

//toolgen:field secretmanagerpb.Secret.Name readOnly=false
//toolgen:field secretmanagerpb.Secret.Etag from=etag
//toolgen:field secretmanagerpb.Rotation.NextRotationTime skip

func etag(context.Context) string { return "7" }

// Gets a secret's settings.
//
//toolgen:use secretmanagerpb.SecretManagerServiceClient.GetSecret readonly
//toolgen:result keep=name,create_time,rotation

// Changes a secret's settings.
//
//toolgen:use secretmanagerpb.SecretManagerServiceClient.UpdateSecret
//toolgen:param in keep=secret.name,secret.labels,secret.ttl,secret.rotation,update_mask

var _ secretmanagerpb.SecretManagerServiceClient
