package dq.s3;

import dq.RunException;
import dq.Tasks;
import dq.io.ObjectStoreIO;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Reads a bucket. A folder is a prefix that some key has, and an entry's identity is its ETag. */
final class S3FileIO implements ObjectStoreIO {
    private static final int FILES_AHEAD = 16;

    private final Bucket bucket;
    private final String path;
    private final ExecutorService requests = Tasks.pool("s3", 8);
    private final Deque<Entry> expected = new ArrayDeque<>();
    private final Map<Entry, Future<byte[]>> firstBlocks = new HashMap<>();

    S3FileIO(Bucket bucket, String path) {
        this.bucket = bucket;
        this.path = path;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Optional<Entry> find(String wanted) {
        String key = wanted.substring(1);
        return bucket.request("read", key, () -> object(key).or(() -> folder(key.replaceFirst("/+$", ""))));
    }

    private Optional<Entry> object(String key) {
        return key.isEmpty() || key.endsWith("/")
                ? Optional.empty()
                : Bucket.unless(
                                Bucket.NOT_FOUND,
                                () -> bucket.client()
                                        .headObject(request ->
                                                request.bucket(bucket.name()).key(key)))
                        // Some stores answer for a folder as they do for an empty object.
                        .filter(head -> head.contentLength() > 0 || folder(key).isEmpty())
                        .map(head -> file(key, head.contentLength(), head.lastModified(), head.eTag()));
    }

    private Optional<Entry> folder(String key) {
        ListObjectsV2Response first = bucket.client()
                .listObjectsV2(request ->
                        request.bucket(bucket.name()).prefix(prefixOf(key)).maxKeys(1));
        return Optional.of(folderAt(key))
                .filter(folder -> key.isEmpty() || !first.contents().isEmpty());
    }

    private static String prefixOf(String key) {
        return key.isEmpty() ? "" : key + "/";
    }

    /** A listing's times are finer than those of a request for one object, so both are cut to seconds. */
    private static Entry file(String key, long size, Instant modified, String tag) {
        return new Entry("/" + key, Kind.FILE, size, modified.truncatedTo(ChronoUnit.SECONDS), tag);
    }

    private static Entry folderAt(String key) {
        return new Entry("/" + key, Kind.FOLDER, 0, Instant.EPOCH, "");
    }

    @Override
    public List<Entry> list(Entry folder, Predicate<String> names) {
        String prefix = prefixOf(folder.path().substring(1));
        return bucket.request("list", prefix, () -> {
            List<Entry> entries = new ArrayList<>();
            for (ListObjectsV2Response page : bucket.list(prefix, "/")) {
                page.commonPrefixes()
                        .forEach(inner -> entries.add(folderAt(
                                inner.prefix().substring(0, inner.prefix().length() - 1))));
                page.contents().stream()
                        .filter(object -> !object.key().endsWith("/"))
                        .forEach(object ->
                                entries.add(file(object.key(), object.size(), object.lastModified(), object.eTag())));
            }
            return entries.stream()
                    .filter(entry -> names.test(entry.name()))
                    .sorted(Comparator.comparing(Entry::path))
                    .toList();
        });
    }

    /** The SDK retries a request whose body breaks off, because the whole range is taken at once. */
    @Override
    public byte[] read(Entry file, long offset, int length) {
        String key = file.path().substring(1);
        byte[] bytes = length == 0
                ? new byte[0]
                : bucket.request(
                        "read",
                        key,
                        () -> bucket.client()
                                .getObjectAsBytes(request -> request.bucket(bucket.name())
                                        .key(key)
                                        .ifMatch(file.identity())
                                        .range("bytes=" + offset + "-" + (offset + length - 1)))
                                .asByteArrayUnsafe());
        if (bytes.length != length) {
            throw new RunException("Cannot read " + addressOf(file) + ": the store sent " + bytes.length
                    + " bytes in place of " + length);
        }
        return bytes;
    }

    private Future<byte[]> fetch(Entry file, long offset, int most) {
        return requests.submit(() -> read(file, offset, (int) Math.min(most, file.size() - offset)));
    }

    @Override
    public void expect(List<Entry> files) {
        expected.addAll(files);
    }

    @Override
    public InputStream open(Entry file) {
        while (firstBlocks.size() < FILES_AHEAD && !expected.isEmpty()) {
            firstBlocks.computeIfAbsent(expected.remove(), next -> fetch(next, 0, ObjectStream.FIRST_BLOCK));
        }
        return new ObjectStream(file.size(), firstBlocks.remove(file), (offset, most) -> fetch(file, offset, most));
    }

    @Override
    public Optional<Path> local(Entry file) {
        return Optional.empty();
    }

    @Override
    public String addressOf(Entry entry) {
        return bucket.address() + entry.path();
    }

    @Override
    public void close() {
        requests.shutdownNow();
    }
}
