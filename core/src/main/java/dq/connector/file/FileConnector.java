package dq.connector.file;

import dq.config.Key;
import dq.config.Section;
import dq.format.Encodings;
import dq.format.FileFormats;
import dq.format.debezium.Envelope;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.spi.FileFormat;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a file, a folder, a glob, a named pipe or standard input. */
public final class FileConnector implements Connector {
    @Override
    public String name() {
        return "file";
    }

    @Override
    public List<Key> keys() {
        return Key.join(
                FileFormats.ALL.stream()
                        .flatMap(format -> format.keys().stream())
                        .toList(),
                Key.of("format", Key.Choice.of(FileFormats.ALL, FileFormat::name), "Default: by extension, else json."),
                Encodings.KEY);
    }

    @Override
    public DataSource configure(Address address, Section keys, Options options) {
        Optional<FileFormat> stated = keys.get("format").flatMap(value -> value.as(FileFormats::named));
        FileFormat format = Optional.ofNullable(options.format())
                .map(FileFormats::named)
                .or(() -> stated)
                .or(() -> implied(address, keys))
                .orElse(null);
        if (format != null && format.isBinary()) {
            keys.refuse("does not apply to " + format.name(), "encoding");
        } else if (keys.has(Envelope.KEY.name())) {
            keys.refuse("does not go with registry or envelope, which are for UTF-8", "encoding");
        }
        Charset encoding = Encodings.read(keys);
        // A folder's format is known only after it is listed, so until then the keys of every format are accepted.
        Map<FileFormat, FileFormat.ReaderFactory> readers = new HashMap<>();
        (format == null ? FileFormats.ALL : List.of(format)).forEach(each -> readers.put(each, each.configure(keys)));
        List<String> formatKeys = FileFormats.ALL.stream()
                .flatMap(each -> each.keys().stream())
                .map(Key::name)
                .filter(keys::has)
                .toList();
        return new FileSource(address, format, readers, formatKeys, encoding);
    }

    private static Optional<FileFormat> implied(Address address, Section keys) {
        try {
            return address.isPath() ? FileFormats.impliedBy(address.toString()) : Optional.of(FileFormats.ALL.get(0));
        } catch (IllegalArgumentException e) {
            keys.problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    @Override
    public Map<String, String> misplacedKeys() {
        Map<String, String> reasons = new HashMap<>();
        for (FileFormat format : FileFormats.ALL) {
            format.keys()
                    .forEach(key -> reasons.merge(
                            key.name(),
                            "goes with format: " + format.name(),
                            (first, same) -> first + " or " + format.name()));
        }
        reasons.putAll(Map.of(
                "format",
                "does not apply to a table",
                "encoding",
                "does not apply to a table",
                Envelope.KEY.name(),
                "goes with a topic of JSON or Avro, or with JSON files"));
        return reasons;
    }
}
