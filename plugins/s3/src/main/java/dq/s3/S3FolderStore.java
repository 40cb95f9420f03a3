package dq.s3;

import dq.RunException;
import dq.ScratchFolder;
import dq.io.Address;
import dq.io.FolderStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * A prefix in a bucket. An object appears whole or not at all, so a write needs no rename.
 *
 * @param prefix "" for the whole bucket, and otherwise it ends with a slash
 */
record S3FolderStore(Bucket bucket, String prefix, Address.Remote address) implements FolderStore {
    /** The content goes to a temporary file first, since a request must state its length and may be repeated. */
    @Override
    public void write(String name, Content content) {
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path file = scratch.newPath("upload");
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                content.writeTo(out);
            }
            String type = name.matches("(?is).*\\.html?")
                    ? "text/html; charset=utf-8"
                    : name.endsWith(".json") ? "application/json" : "application/octet-stream";
            bucket.request(
                    "write",
                    prefix + name,
                    () -> bucket.client()
                            .putObject(
                                    request -> request.bucket(bucket.name())
                                            .key(prefix + name)
                                            .contentType(type),
                                    RequestBody.fromFile(file)));
        } catch (IOException e) {
            throw RunException.of("write " + address.resolve(name), e);
        }
    }

    @Override
    public Optional<InputStream> read(String name) {
        return bucket.request(
                "read",
                prefix + name,
                () -> Bucket.unless(
                        Bucket.NOT_FOUND,
                        () -> bucket.client()
                                .getObject(
                                        request -> request.bucket(bucket.name()).key(prefix + name))));
    }

    private String inside(String folder) {
        return prefix + (folder.isEmpty() ? "" : folder + "/");
    }

    @Override
    public List<String> list(String folder) {
        return bucket.request("read", inside(folder), () -> {
            SortedSet<String> keys = new TreeSet<>();
            for (ListObjectsV2Response page : bucket.list(inside(folder), "/")) {
                Stream.concat(
                                page.commonPrefixes().stream().map(CommonPrefix::prefix),
                                page.contents().stream().map(S3Object::key))
                        .forEach(key ->
                                keys.add(key.substring(inside(folder).length()).replace("/", "")));
            }
            return keys.stream()
                    .filter(name -> !name.isEmpty() && !name.startsWith("."))
                    .toList();
        });
    }

    @Override
    public void delete(String name) {
        SortedSet<String> keys = new TreeSet<>(Comparator.reverseOrder());
        bucket.request("remove", prefix + name, () -> {
            bucket.list(inside(name), null).forEach(page -> page.contents().forEach(object -> keys.add(object.key())));
            // Some stores keep a folder after its last object has gone, so each is removed too, from the deepest up.
            for (String key : List.copyOf(keys)) {
                for (int slash = key.lastIndexOf('/');
                        slash >= inside(name).length() - 1 && slash > 0;
                        slash = key.lastIndexOf('/', slash - 1)) {
                    keys.add(key.substring(0, slash + 1));
                }
            }
            if (!name.isEmpty()) {
                keys.add(prefix + name);
            }
            return keys.stream().map(bucket::delete).toList();
        });
    }

    @Override
    public Optional<Lock> tryLock() {
        return S3Lock.take(bucket, prefix + ".lock", this);
    }

    @Override
    public void close() {
        // The client is shared.
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
