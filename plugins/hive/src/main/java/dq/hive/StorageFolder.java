package dq.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.connector.file.FileDecoder;
import dq.connector.file.FileSplit;
import dq.format.FileFormats;
import dq.format.orc.OrcFileReader;
import dq.io.Address;
import dq.io.FileListing;
import dq.io.FileSystems;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.value.StoredColumn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** The folder of a table or of one partition. Each partition has its own location and format. */
record StorageFolder(Address.ConnectorAddress address, Table table, StorageDescriptor descriptor) {
    static final String REMEDY = "Read it through HiveServer2, with a jdbc: address and Hive's driver";

    private static final Map<String, String> FORMATS = Map.of(
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat", "parquet",
            "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "orc",
            "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat", "avro");

    static StoredColumn column(FieldSchema field) {
        return new StoredColumn(field.getName(), OrcFileReader.storedType(field.getType()));
    }

    List<Split> splits(Map<String, String> partition, ScanRequest request) {
        String input = String.valueOf(descriptor.getInputFormat());
        String format = FORMATS.get(input);
        if (format != null) {
            List<String> columns =
                    table.getSd().getCols().stream().map(FieldSchema::getName).toList();
            return FileSplit.plan(
                    folder(),
                    FileListing.of(folder(), request::warn),
                    FileDecoder.of(FileFormats.named(format)),
                    partition,
                    columns,
                    request);
        } else if (input.equals("org.apache.hadoop.mapred.TextInputFormat")) {
            // The decoder is marked binary because Hive's own codecs and encodings apply.
            FileDecoder decoder = new FileDecoder("Hive text", true, new TextFile(this), UTF_8.name());
            List<FileListing.Item> files = FileListing.of(folder(), request::warn).stream()
                    .filter(file -> file.entry().size() > 0)
                    .toList();
            return FileSplit.plan(folder(), files, decoder, partition, null, request);
        } else {
            throw unsupported(input);
        }
    }

    RunException unsupported(String what) {
        return new RunException("Cannot read " + address + ": " + what + " is not supported. " + REMEDY);
    }

    /** Returns the folder's address. A location is a Hadoop path, so a percent sign in it is not an escape. */
    private Address folder() {
        String location = descriptor.getLocation();
        if (FileSystems.forUri(location).isPresent()) {
            return new Address.Remote(location);
        }
        if (location.matches("(?s)(file:)?/.*")) {
            return new Address.File(Path.of(location.replaceFirst("^file:", "")));
        }
        throw unsupported("the file system of " + location);
    }

    /** Returns the properties that Hive gives a SerDe. A partition keeps the delimiters it was written with. */
    Properties properties() {
        Properties properties = new Properties();
        properties.putAll(descriptor.getSerdeInfo().getParameters());
        properties.putAll(table.getParameters());
        if (!table.getPartitionKeys().isEmpty()) {
            properties.putAll(descriptor.getSerdeInfo().getParameters());
        }
        List<FieldSchema> columns = descriptor.getCols();
        properties.put("column.name.delimiter", "\0");
        properties.put("columns", columns.stream().map(FieldSchema::getName).collect(joining("\0")));
        properties.put(
                "columns.types", columns.stream().map(FieldSchema::getType).collect(joining(":")));
        // The regex SerDe fails without column comments.
        properties.put("columns.comments", columns.stream().map(column -> "").collect(joining("\0")));
        // Hive misspelled this key before version 3.
        Optional.ofNullable(properties.getProperty("colelction.delim"))
                .ifPresent(delimiter -> properties.putIfAbsent("collection.delim", delimiter));
        return properties;
    }
}
