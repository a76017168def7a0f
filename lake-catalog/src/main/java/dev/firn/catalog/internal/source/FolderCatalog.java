package dev.firn.catalog.internal.source;

import dev.firn.api.ErrorCode;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * A catalog in the layout of Iceberg's HadoopCatalog: a folder for each level of a namespace, and in it one for each
 * table. An empty namespace is kept by a marker file, as object stores have no empty folders.
 */
public final class FolderCatalog extends BaseMetastoreCatalog implements SupportsNamespaces {
    private static final String MARKER = ".namespace";
    private static final Pattern TABLE_FILE = Pattern.compile("(.+)/metadata/" + VersionFiles.NAME.pattern());

    private final String name;
    private final Volume volume;
    private final String root;

    FolderCatalog(String name, Volume volume, String root) {
        this.name = name;
        this.volume = volume;
        this.root = root;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier table) {
        return new FolderOperations(volume, files(table));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return folder(table.namespace()) + checked(table.name());
    }

    /** Adds a table whose own files may be anywhere, and returns its operations. */
    public TableOperations register(TableIdentifier table, TableMetadata metadata) {
        TableOperations operations = newTableOps(table);
        operations.commit(null, metadata);
        return operations;
    }

    private VersionFiles files(TableIdentifier table) {
        return new VersionFiles(volume, defaultWarehouseLocation(table) + "/metadata/");
    }

    private String folder(Namespace namespace) {
        return root
                + Stream.of(namespace.levels())
                        .map(level -> checked(level) + "/")
                        .collect(Collectors.joining());
    }

    private static String checked(String part) {
        if (part.isEmpty()
                || part.startsWith(".")
                || part.chars().anyMatch(c -> c < ' ' || "/\\?#%:*".indexOf(c) >= 0)) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("'" + part + "' cannot be the name of a folder")
                    .withRemedy("Choose a name that does not start with a dot, and has none of / \\ ? # % : *.");
        }
        return part;
    }

    /** Returns the paths, below a namespace, of its tables and of the markers of namespaces. */
    private Stream<String> entries(Namespace namespace) {
        String folder = folder(namespace);
        return volume.list(folder).stream()
                .map(file -> file.location().substring(folder.length()))
                .flatMap(path -> {
                    Matcher table = TABLE_FILE.matcher(path);
                    return table.matches()
                            ? Stream.of(table.group(1))
                            : Stream.of(path).filter(any -> ("/" + path).endsWith("/" + MARKER));
                })
                .distinct();
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        return entries(namespace)
                .filter(path -> !path.contains("/") && !path.startsWith("."))
                .map(table -> TableIdentifier.of(namespace, table))
                .toList();
    }

    @Override
    public List<Namespace> listNamespaces(Namespace parent) {
        return entries(parent)
                .filter(path -> path.contains("/") && !path.startsWith("."))
                .map(path -> path.substring(0, path.indexOf('/')))
                .distinct()
                .map(level -> Namespace.of(Stream.concat(Stream.of(parent.levels()), Stream.of(level))
                        .toArray(String[]::new)))
                .toList();
    }

    /** Only the versions go, and with them the table. Its other files stay. */
    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        return files(table).deleteUpTo(Integer.MAX_VALUE);
    }

    /** As {@link #dropTable}, but versions after the one in a file stay, and with them the table. */
    boolean dropUpTo(TableIdentifier table, String metadataLocation) {
        return files(table).deleteUpTo(VersionFiles.number(metadataLocation).orElseThrow());
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        throw ErrorCode.UNSUPPORTED.error(
                "A table of a file-based catalog cannot be renamed, as its name is its folder");
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        volume.write(folder(namespace) + MARKER, new byte[0]);
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        if (volume.find(folder(namespace) + MARKER).isEmpty()
                && entries(namespace).findAny().isEmpty()) {
            throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
        }
        return Map.of();
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        if (entries(namespace).anyMatch(path -> !path.equals(MARKER))) {
            throw new NamespaceNotEmptyException("Namespace %s is not empty", namespace);
        }
        DeletionGuard.delete(volume, List.of(folder(namespace) + MARKER), DeletionProof.within(root));
        volume.prune(folder(namespace));
        return true;
    }

    @Override
    public boolean setProperties(Namespace namespace, Map<String, String> properties) {
        throw new UnsupportedOperationException("A folder has no properties");
    }

    @Override
    public boolean removeProperties(Namespace namespace, Set<String> properties) {
        throw new UnsupportedOperationException("A folder has no properties");
    }
}
