package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** One spec on its way into the catalog: what a {@link ObjectService} is given, and how it stages the object. */
public final class Declaration<D, S extends ObjectSpec<S>> {
    private final ObjectKind<D> kind;
    private final S spec;
    private final String spelling;
    private final Name name;
    private final Traits traits;
    private final CreateMode mode;
    private final SourceMap source;
    private final StatementContext context;
    private final StringBuilder notes = new StringBuilder();
    private boolean changed;

    /** Qualifies the spec's name, and checks its lifetime and parameters. */
    public Declaration(
            ObjectService<D, S> service, S spec, CreateMode mode, SourceMap source, StatementContext context) {
        this.kind = service.kind();
        this.spec = spec;
        this.name = context.session().qualify(kind, spec.name());
        this.mode = mode;
        this.source = source;
        this.context = context;
        this.spelling = service.spelling(spec);
        requireAllowed(service.lifetimes());
        List<String> allowed = service.parameters().stream().map(Enum::name).toList();
        for (String parameter : spec.parameters().keySet()) {
            if (!allowed.contains(parameter)) {
                throw source.invalid(parameter, "is not known here");
            }
        }
        this.traits = service.traits(ParameterValues.set(
                Traits.PLAIN.withLifetime(spec.lifetime()), spec.parameters(), source::option, context));
    }

    private void requireAllowed(Set<Lifetime> lifetimes) {
        if (lifetimes.size() == 1 && !lifetimes.contains(spec.lifetime())) {
            throw ErrorCode.UNSUPPORTED
                    .error("CREATE " + spec.lifetime() + " " + spelling + " is not supported")
                    .at(source.start());
        } else if (!lifetimes.contains(spec.lifetime())) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A " + (spelling + " cannot be " + spec.lifetime()).toLowerCase(Locale.ROOT))
                    .at(source.start());
        }
    }

    public S spec() {
        return spec;
    }

    /** Returns the full name. */
    public Name name() {
        return name;
    }

    /** Returns the spec's lifetime and parameters. */
    public Traits traits() {
        return traits;
    }

    public CreateMode mode() {
        return mode;
    }

    public SourceMap source() {
        return source;
    }

    public StatementContext context() {
        return context;
    }

    /** Returns the object of this kind that has the name, and that {@link #create} would replace. */
    public Optional<CatalogObject<D>> existing() {
        return rival().map(old -> context.objects().as(kind, old));
    }

    /** As {@link #existing}, without reading the definition, whose secrets may be under a key that this process lacks. */
    Optional<CatalogObject<?>> rival() {
        return context.objects().rival(kind, name, traits).filter(old -> old.is(kind));
    }

    /** Returns the other object that an option of the spec names, or fails at that option. */
    public <T> CatalogObject<T> require(ObjectKind<T> otherKind, Name other, String option) {
        return source.option(option).locate(() -> context.require(otherKind, other));
    }

    /** Stages the new object with the spec's comment, lifetime and parameters, and drops the one that it replaces. */
    public CatalogObject<D> create(D definition) {
        if (traits.lifetime() == Lifetime.TEMPORARY && !context.isDryRun()) {
            context.engine().temporaries().begin(context.session().id());
        }
        return context.objects().create(kind, name, definition, spec.comment(), traits, mode == CreateMode.REPLACE);
    }

    /** Returns an existing object with a definition, and with the spec's comment and parameters. It stages nothing. */
    public CatalogObject<D> altered(CatalogObject<D> existing, D definition) {
        return existing.withDefinition(definition)
                .withComment(spec.comment())
                .withTraits(traits.withLifetime(existing.traits().lifetime()));
    }

    /** Stages the {@link #altered} object unless it equals the existing one, and returns it. */
    public CatalogObject<D> update(CatalogObject<D> existing, D definition) {
        CatalogObject<D> altered = altered(existing, definition);
        if (!altered.equals(existing)) {
            context.objects().update(altered);
            markChanged();
        }
        return altered;
    }

    /** Returns a CREATE statement for a spec that came without one, for kinds that store their text. */
    public String text(SqlAdapter<S> sql) {
        return source.text().orElseGet(() -> DdlWriter.statement(spelling, spec, sql, true));
    }

    /** Records that altering has changed something that {@link #update} does not see, such as a table's columns. */
    public void markChanged() {
        changed = true;
    }

    /** Returns the error for a change that altering cannot make, such as "the volume of". */
    public FirnException cannotAlter(String what) {
        return ErrorCode.INVALID_STATEMENT
                .error("CREATE OR ALTER cannot change " + what + " " + name)
                .on(name)
                .withRemedy("Use CREATE OR REPLACE.");
    }

    /** Adds sentences, each with a space before it, to the statement's message. */
    public void note(String sentences) {
        notes.append(sentences);
    }

    boolean hasChanged() {
        return changed;
    }

    String notes() {
        return notes.toString();
    }
}
