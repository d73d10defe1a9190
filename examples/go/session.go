package main

import (
	"context"
	"crypto/rand"
	"io"
	"log"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "example/bot/gen/paigow/v1"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
	longestCall  = 20 * time.Second
	giveUpAfter  = 2 * time.Minute
)

// A session is a guest's connection. Its calls and watches outlast restarts and the access token.
type session struct {
	*grpc.ClientConn
	current atomic.Pointer[pb.Session]
}

func signIn(ctx context.Context, address, name string) (*session, error) {
	conn, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		// By default, gRPC waits up to two minutes before it dials again.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: longestCall,
		}))
	if err != nil {
		return nil, err
	}
	// This is tried once, since a repeat would make another guest.
	guest, err := pb.NewLobbyServiceClient(conn).SignInAsGuest(ctx, &pb.SignInAsGuestRequest{Name: name, Bot: true})
	if err != nil {
		conn.Close()
		return nil, err
	}
	s := &session{ClientConn: conn}
	s.current.Store(guest.Session)
	return s, nil
}

// Invoke makes each unary call of the generated clients. All its attempts have one request id.
func (s *session) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	message := request.(proto.Message).ProtoReflect()
	if field := message.Descriptor().Fields().ByName("request_id"); field != nil {
		message.Set(field, protoreflect.ValueOfString(rand.Text()))
	}
	return s.retry(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, longestCall)
		defer cancel()
		return s.ClientConn.Invoke(ctx, method, request, reply, options...)
	})
}

// watch returns a function that gives a table's next update, resuming the watch when it breaks.
func (s *session) watch(ctx context.Context, tableID string) func() (*pb.WatchTableResponse, error) {
	var stream grpc.ServerStreamingClient[pb.WatchTableResponse]
	var seq uint64
	return func() (update *pb.WatchTableResponse, err error) {
		err = s.retry(ctx, func(ctx context.Context) (err error) {
			if stream == nil {
				request := &pb.WatchTableRequest{TableId: tableID, AfterSeq: seq}
				if stream, err = pb.NewTableServiceClient(s).WatchTable(ctx, request); err != nil {
					return err
				}
			}
			if update, err = stream.Recv(); err != nil {
				stream = nil
				return err
			}
			seq = update.Seq
			return nil
		})
		return update, err
	}
}

func (s *session) retry(ctx context.Context, attempt func(context.Context) error) error {
	deadline := time.Now().Add(giveUpAfter)
	reported := false
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := attempt(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+s.current.Load().AccessToken))
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if reason(err) == "TOKEN_EXPIRED" {
			if err := s.refresh(ctx); err != nil && !mayPass(err) {
				return err
			}
		} else if !mayPass(err) || ctx.Err() != nil {
			return err
		} else if !reported {
			reported = true
			log.Printf("trying again after %s", reason(err))
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause/2 + mathrand.N(pause/2)):
		}
	}
}

func (s *session) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	request := &pb.RefreshTokenRequest{RefreshToken: s.current.Load().RefreshToken}
	refreshed, err := pb.NewLobbyServiceClient(s.ClientConn).RefreshToken(ctx, request)
	if err == nil {
		s.current.Store(refreshed.Session)
	}
	return err
}

// mayPass says whether the same call may succeed after a pause.
func mayPass(err error) bool {
	switch refusal(err).GetReason() {
	case "UNAVAILABLE", "RESUME", "OVERLOADED", "BUY_IN_PENDING":
		return true
	case "":
		// gRPC itself failed, unless this is the end of a watch on a table that has closed.
		return err != io.EOF
	}
	return false
}

// reason is the name of a refusal's Reason, or else of the gRPC status.
func reason(err error) string {
	if info := refusal(err); info != nil {
		return info.Reason
	}
	return status.Code(err).String()
}

func refusal(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info
		}
	}
	return nil
}
