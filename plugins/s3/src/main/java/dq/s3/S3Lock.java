package dq.s3;

import dq.RunException;
import dq.StopSignal;
import dq.Tasks;
import dq.io.FolderStore;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A lease on an object, kept by conditional writes. The holder rewrites the object every few seconds, each time on the
 * condition that it is unchanged. Another process takes it over once it has seen no change for half a minute, so no
 * two clocks are compared.
 */
final class S3Lock implements FolderStore.Lock {
    private static final Duration HEARTBEAT = Duration.ofSeconds(3);
    private static final Duration LAPSE = Duration.ofSeconds(30);
    private static final int CONFLICT = 409;

    private final Bucket bucket;
    private final String key;
    private final FolderStore folder;
    private final String holder = UUID.randomUUID().toString();
    private final StopSignal closed = new StopSignal();
    private long beats;

    /** The ETag of this holder's last write. */
    private String tag = "";

    private S3Lock(Bucket bucket, String key, FolderStore folder) {
        this.bucket = bucket;
        this.key = key;
        this.folder = folder;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost lease is reported by confirm.
    static Optional<FolderStore.Lock> take(Bucket bucket, String key, FolderStore folder) {
        S3Lock lock = new S3Lock(bucket, key, folder);
        if (!bucket.request("lock", key, lock::acquire)) {
            return Optional.empty();
        }
        Tasks.start("lease", lock::keepAlive);
        return Optional.of(lock);
    }

    private boolean acquire() {
        if (!write(request -> request.ifNoneMatch("*")) && !takeOver()) {
            return false;
        }
        if (put(request -> request.ifNoneMatch("*")).isPresent()
                || put(request -> request.ifMatch("\"0\"")).isPresent()) {
            bucket.delete(key);
            throw new RunException(
                    "Cannot keep a checkpoint in " + folder + ": the store ignores the conditions of a write"
                            + " (If-None-Match and If-Match), which its lock needs. Keep the checkpoint on a disk or on HDFS");
        }
        return true;
    }

    private boolean takeOver() {
        Optional<String> seen = current().map(object -> object.response().eTag());
        for (long waited = 0; seen.isPresent() && waited < LAPSE.toSeconds(); waited++) {
            Tasks.sleep(Duration.ofSeconds(1));
            Optional<String> now = current().map(object -> object.response().eTag());
            if (now.isPresent() && !now.equals(seen)) {
                return false;
            }
            seen = now;
        }
        String lapsed = seen.orElse(null);
        return write(request -> lapsed == null ? request.ifNoneMatch("*") : request.ifMatch(lapsed));
    }

    private Optional<ResponseBytes<GetObjectResponse>> current() {
        return Bucket.unless(
                Bucket.NOT_FOUND,
                () -> bucket.client()
                        .getObjectAsBytes(
                                request -> request.bucket(bucket.name()).key(key)));
    }

    /** Writes a new content, and returns its ETag. It is empty if the condition does not hold. */
    private Optional<String> put(UnaryOperator<PutObjectRequest.Builder> condition) {
        try {
            PutObjectRequest request = condition
                    .apply(PutObjectRequest.builder().bucket(bucket.name()).key(key))
                    .build();
            beats++;
            return Optional.of(String.valueOf(bucket.client()
                    .putObject(request, RequestBody.fromString(holder + " " + beats))
                    .eTag()));
        } catch (S3Exception e) {
            if (e instanceof NoSuchBucketException
                    || !Set.of(Bucket.PRECONDITION_FAILED, Bucket.NOT_FOUND, CONFLICT)
                            .contains(e.statusCode())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Returns whether this process holds the lease. A write that the SDK repeated may be refused because of its own first try. */
    private synchronized boolean write(UnaryOperator<PutObjectRequest.Builder> condition) {
        Optional<String> written = put(condition)
                .or(() -> current()
                        .filter(object -> object.asUtf8String().startsWith(holder))
                        .map(object -> object.response().eTag()));
        tag = written.orElse(tag);
        return written.isPresent();
    }

    private synchronized boolean renew() {
        return !closed.requested() && bucket.request("lock", key, () -> write(request -> request.ifMatch(tag)));
    }

    private boolean keepAlive() {
        for (boolean held = true; held && !closed.sleep(HEARTBEAT); ) {
            try {
                held = renew();
            } catch (RunException storeAway) {
                // The next beat tries again.
            }
        }
        return true;
    }

    @Override
    public void confirm() {
        if (!renew()) {
            throw new RunException(
                    folder + " was removed, or another process took it over while this one could not reach it");
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (renew()) {
                bucket.delete(key);
            }
        } catch (RunException | SdkException storeAway) {
            // The lease lapses by itself.
        } finally {
            closed.request();
        }
    }
}
