// Package shipping is another team's gRPC service: the code that protoc generates, and a small server.
package shipping

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Server delivers to a few countries at fixed prices.
type Server struct{ UnimplementedShippingServer }

var daysTo = map[string]int{"CZ": 2, "DE": 3, "JP": 9}

// Estimate implements [ShippingServer].
func (Server) Estimate(_ context.Context, request *EstimateRequest) (*EstimateResponse, error) {
	days, ok := daysTo[request.GetCountry()]
	if !ok {
		return nil, status.Errorf(codes.InvalidArgument, "there is no delivery to %q", request.GetCountry())
	}
	cents := int32(500)
	if request.GetSpeed() == Speed_SPEED_EXPRESS {
		days, cents = 1, 1900
	}
	arrival := time.Now().AddDate(0, 0, days).Truncate(time.Hour)
	return &EstimateResponse{Arrival: timestamppb.New(arrival), PriceCents: cents}, nil
}
