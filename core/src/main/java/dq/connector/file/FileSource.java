package dq.connector.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dq.UsageException;
import dq.Words;
import dq.config.Key;
import dq.format.FileFormats;
import dq.format.text.TextFormat;
import dq.io.Address;
import dq.io.FileIO;
import dq.io.FileListing;
import dq.spi.DataSource;
import dq.spi.FileFormat;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files at one address. This lists them, determines their format, and divides them into splits.
 *
 * @param stated the format, or null if it must be inferred from the names of the listed files
 * @param readers the configured reader factory of each format that the files may have
 * @param formatKeys the format-specific keys that the rule file sets
 */
public record FileSource(
        Address address,
        @Nullable FileFormat stated,
        Map<FileFormat, FileFormat.ReaderFactory> readers,
        List<String> formatKeys,
        Charset encoding)
        implements DataSource {
    /** The coarsest resolution of modification times. A file this recent may change again and keep the same time. */
    private static final Duration TIME_STEP = Duration.ofSeconds(2);

    @Override
    public List<Split> splits(ScanRequest request) {
        if (address instanceof Address.StandardStream) {
            FileSplit.requireLocalReader(request, "standard input");
            FileDecoder decoder = decoder(requireNonNull(stated));
            return List.of((same, rows) -> decoder.readStandardInput(same, rows));
        }
        List<FileListing.Item> files = FileListing.of(address, request::warn);
        if (files.isEmpty()) {
            request.warn(address + " holds no data file");
        }
        return FileSplit.plan(
                address,
                files,
                decoder(stated == null ? implied(files, request.name()) : stated),
                Map.of(),
                null,
                request);
    }

    private FileDecoder decoder(FileFormat format) {
        return new FileDecoder(format.name(), format.isBinary(), requireNonNull(readers.get(format)), encoding.name());
    }

    private FileFormat implied(List<FileListing.Item> files, String source) {
        Map<FileFormat, FileListing.Item> found = new LinkedHashMap<>();
        for (FileListing.Item file : files) {
            try {
                found.putIfAbsent(FileFormats.impliedBy(file.entry().name()).orElse(FileFormats.ALL.get(0)), file);
            } catch (IllegalArgumentException e) {
                throw new UsageException(address + " holds " + file.label() + ": " + e.getMessage());
            }
        }
        if (found.size() > 1) {
            throw new UsageException(address + " holds files of several formats, such as "
                    + FileFormats.ALL.stream()
                            .filter(found::containsKey)
                            .map(format -> requireNonNull(found.get(format)).label())
                            .collect(joining(" and "))
                    + "; choose some with a glob, or give the source a format key");
        }
        FileFormat format = found.keySet().stream().findAny().orElse(FileFormats.ALL.get(0));
        for (String key : formatKeys) {
            if (!files.isEmpty() && format.keys().stream().map(Key::name).noneMatch(key::equals)) {
                throw new UsageException(source + " has the key " + Words.quoted(key)
                        + ", but by its name it is read as " + format.name() + "; give it a format key");
            }
        }
        return format;
    }

    @Override
    public List<String> fixedHeader() {
        return stated instanceof TextFormat ? TextFormat.HEADER : List.of();
    }

    /** Returns a version made from the file listing. A pipe can be read only once, so its version never changes. */
    @Override
    public String version() {
        List<FileIO.Entry> files = address instanceof Address.StandardStream
                ? List.of()
                : FileListing.of(address, warning -> {}).stream()
                        .map(FileListing.Item::entry)
                        .toList();
        if (address instanceof Address.StandardStream
                || files.stream().anyMatch(file -> file.kind() == FileIO.Kind.PIPE)) {
            return "pipe";
        }
        return files.stream()
                        .anyMatch(file -> Duration.between(file.modified(), Instant.now())
                                        .abs()
                                        .compareTo(TIME_STEP)
                                <= 0)
                ? ""
                : "files" + files;
    }
}
