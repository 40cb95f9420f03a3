package dq.s3;

import static java.util.stream.Collectors.joining;

import dq.Servers;
import dq.cli.ServerProcess;
import dq.io.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real S3 server on loopback, which lives as long as the tests' JVM. The AWS SDK is pointed at it and nowhere else. */
final class SeaweedFs {
    private static final Map<String, String> LOGIN =
            Map.of("AWS_ACCESS_KEY_ID", "checker", "AWS_SECRET_ACCESS_KEY", "s3cret-word");
    private static final AtomicInteger BUCKETS = new AtomicInteger();
    private static int port;

    private SeaweedFs() {}

    static synchronized int port() throws Exception {
        if (port == 0) {
            int chosen = Servers.freePort();
            String ports = Stream.of("master", "volume", "filer")
                    .map(part ->
                            "-%s.port=%s -%1$s.port.grpc=%s".formatted(part, Servers.freePort(), Servers.freePort()))
                    .collect(joining(" "));
            ProcessBuilder command = ServerProcess.installed(
                    "weed",
                    "server -dir=. -s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=500 -s3.port.iceberg=0 -s3.port=%s -s3.port.grpc=%s %s"
                            .formatted(chosen, Servers.freePort(), ports));
            command.environment().putAll(LOGIN);
            new ServerProcess(
                    Files.createTempDirectory(Files.createDirectories(Path.of("target")), "s3"), command, chosen);
            System.setProperty("aws.accessKeyId", LOGIN.get("AWS_ACCESS_KEY_ID"));
            System.setProperty("aws.secretAccessKey", LOGIN.get("AWS_SECRET_ACCESS_KEY"));
            System.setProperty("aws.disableEc2Metadata", "true");
            port = chosen;
        }
        return port;
    }

    static void sendRequestsTo(int other) {
        System.setProperty("aws.endpointUrl", "http://127.0.0.1:" + other);
    }

    /** Returns the variables that point another process at the server. */
    static Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(LOGIN);
        variables.putAll(Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:" + port, "AWS_EC2_METADATA_DISABLED", "true"));
        return variables;
    }

    static Bucket newBucket() throws Exception {
        sendRequestsTo(port());
        Bucket bucket = Bucket.of(new Address.Remote("s3://lake" + BUCKETS.incrementAndGet()));
        bucket.client().createBucket(request -> request.bucket(bucket.name()));
        return bucket;
    }
}
