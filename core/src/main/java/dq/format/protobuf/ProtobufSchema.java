package dq.format.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import dq.RunException;
import dq.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The message types of some {@code .proto} files, linked with their imports. An import may be missing if no field has
 * one of its types, as when it only declares options. A wrong schema causes an {@link IllegalArgumentException}.
 */
public final class ProtobufSchema {
    private final Function<String, Optional<FileDescriptorProto>> imports;
    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final Set<String> started = new HashSet<>();
    private final Set<String> missing = new TreeSet<>();
    private final Map<String, Descriptor> messages = new HashMap<>();
    private final List<FileDescriptor> roots;

    private ProtobufSchema(List<FileDescriptorProto> files, Function<String, Optional<FileDescriptorProto>> imports) {
        this.imports = imports;
        roots = files.stream().map(this::link).toList();
    }

    /** Parses the text of a {@code .proto} file. The map has the text of each file that it may import, by name. */
    public static ProtobufSchema parse(String text, Map<String, String> imports) {
        return new ProtobufSchema(
                List.of(ProtoFiles.parse("schema", text)),
                name -> Optional.ofNullable(imports.get(name)).map(found -> ProtoFiles.parse(name, found)));
    }

    /** Reads a {@code .proto} file, or a descriptor set if the file's name ends in another way. */
    static ProtobufSchema read(Path file) throws IOException {
        if (Spelling.fold(file.toString()).endsWith(".proto")) {
            return new ProtobufSchema(
                    List.of(ProtoFiles.parse(file.toString(), Files.readAllBytes(file))), name -> near(file, name));
        }
        try {
            List<FileDescriptorProto> files =
                    FileDescriptorSet.parseFrom(Files.readAllBytes(file)).getFileList();
            return new ProtobufSchema(
                    files,
                    name -> files.stream()
                            .filter(one -> one.getName().equals(name))
                            .findFirst());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("it is no descriptor set, and its name does not end in .proto", e);
        }
    }

    /** Looks for an import in the schema's folder, and then in each folder above it. */
    private static Optional<FileDescriptorProto> near(Path schema, String name) {
        for (Path folder = schema.toAbsolutePath().normalize().getParent();
                folder != null;
                folder = folder.getParent()) {
            Path file = folder.resolve(name);
            try {
                if (Files.isRegularFile(file)) {
                    return Optional.of(ProtoFiles.parse(name, Files.readAllBytes(file)));
                }
            } catch (IOException e) {
                throw RunException.of("read the schema " + file, e);
            }
        }
        return Optional.empty();
    }

    /** Returns one of the files of Google's and Confluent's own types, which the libraries' jars hold. */
    private static Optional<FileDescriptorProto> builtIn(String name) {
        if (!name.matches("(google|confluent)(/\\w+)+\\.proto")) {
            return Optional.empty();
        }
        try (InputStream in = ProtobufSchema.class.getResourceAsStream("/" + name)) {
            return in == null ? Optional.empty() : Optional.of(ProtoFiles.parse(name, in.readAllBytes()));
        } catch (IOException e) {
            throw RunException.of("read the schema " + name, e);
        }
    }

    private FileDescriptor link(FileDescriptorProto file) {
        FileDescriptor done = linked.get(file.getName());
        if (done != null) {
            return done;
        }
        if (!started.add(file.getName())) {
            throw new IllegalArgumentException(file.getName() + " imports itself");
        }
        FileDescriptorProto.Builder kept = file.toBuilder()
                .clearDependency()
                .clearPublicDependency()
                .clearWeakDependency()
                .clearExtension()
                .clearService();
        List<FileDescriptor> dependencies = new ArrayList<>();
        for (String name : file.getDependencyList()) {
            Optional.ofNullable(linked.get(name))
                    .or(() -> imports.apply(name).or(() -> builtIn(name)).map(this::link))
                    .ifPresentOrElse(dependencies::add, () -> missing.add(name));
        }
        // Treating every import as public admits all that protoc admits.
        dependencies.forEach(
                found -> kept.addPublicDependency(kept.getDependencyCount()).addDependency(found.getName()));
        try {
            FileDescriptor built = FileDescriptor.buildFrom(kept.build(), dependencies.toArray(FileDescriptor[]::new));
            linked.put(file.getName(), built);
            built.getMessageTypes().forEach(this::index);
            return built;
        } catch (DescriptorValidationException e) {
            throw new IllegalArgumentException(
                    e.getMessage()
                            + (missing.isEmpty() ? "" : " These imports were not found: " + String.join(", ", missing)),
                    e);
        }
    }

    private void index(Descriptor message) {
        messages.put(message.getFullName(), message);
        message.getNestedTypes().forEach(this::index);
    }

    /** Returns the full names of the top-level message types, other than those of Google's own files. */
    List<String> messageNames() {
        return roots.stream()
                .filter(file -> !file.getName().startsWith("google/"))
                .flatMap(file -> file.getMessageTypes().stream())
                .map(Descriptor::getFullName)
                .toList();
    }

    /** Finds a message type by its full name, or by its name in the package of the last file that is no import. */
    public Optional<Descriptor> message(String name) {
        String inPackage = roots.isEmpty() ? name : roots.get(roots.size() - 1).getPackage() + "." + name;
        return Optional.ofNullable(messages.getOrDefault(name, messages.get(inPackage)));
    }

    /** Returns the top-level message types of a {@link #parse parsed} file, in the order of their declaration. */
    public List<Descriptor> topLevel() {
        return roots.get(0).getMessageTypes();
    }
}
