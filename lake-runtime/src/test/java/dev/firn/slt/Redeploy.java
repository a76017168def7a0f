package dev.firn.slt;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.ObjectCollection;
import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlScript;
import dev.firn.statement.spi.ddl.ObjectTypes;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares each object of a lakehouse again, which must change nothing, and builds a copy of it from GET_DDL. */
final class Redeploy implements AutoCloseable {
    private final List<String> faults = new ArrayList<>();
    private final OpenLakehouse lake;
    private final OpenSession session;
    private Metastore metastore;

    Redeploy(Path location) {
        lake = open(location, Instruments.of(Clock.systemUTC()).withMetastore(opened -> metastore = opened));
        session = lake.session();
    }

    private static OpenLakehouse open(Path location, Instruments instruments) {
        return OpenLakehouse.open(location.toString(), Settings.of(Map.of(), Map.of()), instruments);
    }

    /** Returns what went wrong. The copy is made in the given folder. */
    List<String> faults(Path copy) {
        List<CatalogObject<?>> objects = session.peek(Redeploy::objects);
        for (CatalogObject<?> object : objects) {
            unchangedBy("its GET_DDL", object, () -> declare(object));
            unchangedBy("its spec", object, () -> declareSpec(object));
        }
        try (OpenLakehouse other = open(copy, Instruments.of(Clock.systemUTC()))) {
            rebuild(objects, other.session());
        }
        return faults;
    }

    private static List<CatalogObject<?>> objects(StatementContext context) {
        ObjectTypes types = ObjectTypes.of(context);
        return types.spellings().stream()
                .map(words -> types.named(words).orElseThrow().kind())
                .distinct()
                .<CatalogObject<?>>flatMap(kind -> context.objects().list(kind).stream())
                .filter(object -> !object.name().equals(Kinds.DEFAULT_VOLUME))
                .sorted(Comparator.comparing(object -> object.createdOn()))
                .toList();
    }

    private void unchangedBy(String what, CatalogObject<?> object, Runnable declaring) {
        long before = version();
        try {
            declaring.run();
        } catch (FirnException e) {
            faults.add(object.title() + " refuses " + what + ": " + e.code() + " " + e.getMessage());
        }
        if (version() != before) {
            faults.add(object.title() + " is changed by " + what);
        }
    }

    private long version() {
        try (Metastore.View view = metastore.view()) {
            return view.version();
        }
    }

    private void declare(CatalogObject<?> object) {
        String ddl = statements(object);
        // A statement that leaves out a secret declares an object without it.
        if (!ddl.contains(" not shown */")) {
            session.executeScript(orAlter(ddl), rows -> {}, message -> {
                if (!message.endsWith(" is unchanged.")) {
                    faults.add(message + " " + ddl);
                }
            });
        }
    }

    /** Returns GET_DDL of an object, without what it holds. */
    private String statements(CatalogObject<?> object) {
        String ddl = session.peek(context -> DdlScript.of(object, true, context));
        return object.is(Kinds.DATABASE) || object.is(Kinds.SCHEMA) ? ddl.split("(?<=;)\n\n")[0] : ddl;
    }

    private static String orAlter(String ddl) {
        return ddl.replaceAll("(?m)^create or replace ", "create or alter ");
    }

    private void declareSpec(CatalogObject<?> object) {
        Name name = object.name();
        switch (object.kind()) {
            case "EXTERNAL VOLUME" -> again(session.volumes(), name, spec -> spec);
            case "CATALOG INTEGRATION" -> again(session.catalogs(), name, spec -> spec);
            case "DATABASE" -> again(session.databases(), name, spec -> spec);
            case "SCHEMA" -> again(session.schemas(), name, spec -> spec);
            case "VIEW" -> again(session.views(), name, spec -> spec);
            case "STAGE" -> again(session.stages(), name, spec -> spec);
            case "FILE FORMAT" -> again(session.fileFormats(), name, spec -> spec);
            case "TABLE" -> again(session.tables(), name, table -> table.spec());
            case "EXTERNAL TABLE" -> again(session.externalTables(), name, table -> table.spec());
            case "DYNAMIC TABLE" -> again(session.dynamicTables(), name, table -> table.spec());
            case "PIPE" -> again(session.pipes(), name, pipe -> pipe.spec());
            case "STREAM" -> again(session.streams(), name, stream -> stream.spec());
            case "TASK" -> again(session.tasks(), name, task -> task.spec());
            default -> {}
        }
    }

    private static <S extends ObjectSpec<S>, T> void again(ObjectCollection<S, T> all, Name name, Function<T, S> spec) {
        all.createOrAlter(spec.apply(all.get(name.toString())));
    }

    private void rebuild(List<CatalogObject<?>> objects, OpenSession copy) {
        copy.execute("ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1");
        List<String> builtIn = copy.peek(Redeploy::objects).stream()
                .map(object -> object.title())
                .toList();
        List<CatalogObject<?>> account = objects.stream()
                .filter(object -> object.name().parts().size() == 1)
                .sorted(Comparator.comparing(object -> object.is(Kinds.DATABASE)))
                .toList();
        for (CatalogObject<?> object : account) {
            try {
                if (object.is(Kinds.DATABASE)) {
                    rebuildDatabase(object.name().toString(), copy);
                } else if (!builtIn.contains(object.title())) {
                    copy.executeScript(statements(object));
                }
            } catch (FirnException e) {
                faults.add(object.title() + " cannot be rebuilt: " + e.code() + " " + e.getMessage());
            }
        }
    }

    private void rebuildDatabase(String name, OpenSession copy) {
        String ddl = session.databases().ddl(name);
        copy.executeScript(ddl);
        Set<String> before = comparable(ddl);
        Set<String> after = comparable(copy.databases().ddl(name));
        List<String> differing = Stream.concat(before.stream(), after.stream())
                .filter(each -> before.contains(each) != after.contains(each))
                .toList();
        if (!differing.isEmpty()) {
            faults.add("The copy of " + name + " differs in " + differing);
        }
    }

    /** The order of a script's statements may differ, and a new database always has PUBLIC. */
    private static Set<String> comparable(String script) {
        return Stream.of(script.replaceAll("\n/\\* \\w+ not shown \\*/", "").split(";(\n\n|$)"))
                .filter(each -> !each.startsWith("use schema") && !each.equals("create or replace SCHEMA PUBLIC"))
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        lake.close();
    }
}
