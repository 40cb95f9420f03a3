package dq.s3;

import dq.RunException;
import dq.Words;
import dq.io.Address;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.DeleteObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A bucket, and the client that reaches it.
 *
 * @param address the start of its addresses, such as {@code s3://lake}
 */
record Bucket(S3Client client, String name, String address) {
    static final int NOT_FOUND = 404;
    static final int PRECONDITION_FAILED = 412;

    /** With the SDK's growing pauses, this many attempts outlast a 503 for about ten seconds. */
    private static final int ATTEMPTS = 8;

    /** The client of each endpoint. It is thread-safe, and costly to make. */
    private static final Map<String, S3Client> CLIENTS = new ConcurrentHashMap<>();

    static Bucket of(Address.Remote address) {
        String[] parts = address.uri().split("/", 4);
        String endpoint = Stream.of(
                        System.getProperty("aws.endpointUrl"),
                        System.getenv("AWS_ENDPOINT_URL_S3"),
                        System.getenv("AWS_ENDPOINT_URL"))
                .filter(url -> url != null && !url.isBlank())
                .findFirst()
                .orElse("");
        try {
            return new Bucket(CLIENTS.computeIfAbsent(endpoint, Bucket::connect), parts[2], parts[0] + "//" + parts[2]);
        } catch (SdkException | IllegalArgumentException e) {
            throw new RunException("Cannot open " + address + ": " + Words.reason(e), e);
        }
    }

    /** Returns the key with a slash before it. Unlike a URI's path, it has no escapes. */
    static String pathOf(Address.Remote address) {
        String[] parts = address.uri().split("/", 4);
        return "/" + (parts.length == 4 ? parts[3] : "");
    }

    private static S3Client connect(String endpoint) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .region(new AwsRegionProviderChain(
                                new SystemSettingsRegionProvider(),
                                new AwsProfileRegionProvider(),
                                () -> Region.US_EAST_1)
                        .getRegion());
        if (SdkSystemSetting.AWS_MAX_ATTEMPTS.getStringValue().isEmpty()) {
            builder.overrideConfiguration(settings -> settings.retryStrategy(retries -> retries.maxAttempts(ATTEMPTS)));
        }
        if (endpoint.isEmpty()) {
            return builder.crossRegionAccessEnabled(true).build();
        }
        if (!endpoint.matches("https?://.+")) {
            throw new IllegalArgumentException("AWS_ENDPOINT_URL must start with http:// or https://");
        }
        // Other stores seldom have a host name for each bucket, and many refuse the SDK's trailing checksums.
        return builder.endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .build();
    }

    /** Lists every page of the keys under a prefix. With the delimiter "/", it lists one level. */
    Iterable<ListObjectsV2Response> list(String prefix, @Nullable String delimiter) {
        return client.listObjectsV2Paginator(
                request -> request.bucket(name).prefix(prefix).delimiter(delimiter));
    }

    DeleteObjectResponse delete(String key) {
        return client.deleteObject(request -> request.bucket(name).key(key));
    }

    /** Makes a request, and words its failure for the user. */
    <T> T request(String verb, String key, Supplier<T> request) {
        try {
            return request.get();
        } catch (SdkException e) {
            throw new RunException("Cannot " + verb + " " + address + "/" + key + ": " + reason(e), e);
        }
    }

    /** Makes a request, and returns empty if the answer has this status. */
    static <T> Optional<T> unless(int status, Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (S3Exception e) {
            if (e.statusCode() != status) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private String reason(SdkException failure) {
        if (!(failure instanceof S3Exception refusal)) {
            return String.valueOf(failure.getMessage()).contains("Unable to load credentials")
                    ? "there are no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
                    : Words.reason(failure);
        }
        String message = Optional.ofNullable(refusal.awsErrorDetails())
                .map(AwsErrorDetails::errorMessage)
                .orElse("no reason is given");
        return switch (refusal.statusCode()) {
            case 403 -> "access is denied (" + message + "); check the credentials and their permissions";
            case NOT_FOUND ->
                refusal instanceof NoSuchBucketException
                        ? "there is no bucket " + name
                        : "it was removed while it was read";
            case PRECONDITION_FAILED -> "it was replaced while it was read; run again when its writer has finished";
            default -> "the store answers " + refusal.statusCode() + " (" + message + ")";
        };
    }
}
