package dev.firn.runtime.internal.settings;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Suggestions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The checked settings of a lakehouse. A setting that is absent takes the default of the part that it configures.
 *
 * @param values of which each has the type of its setting
 */
public record Settings(Map<Setting<?>, Object> values, Map<String, String> environment) {
    /** Reads the settings given by name, and takes the others from the environment. */
    public static Settings of(Map<String, String> given, Map<String, String> environment) {
        Map<Setting<?>, String> texts = fromEnvironment(environment);
        given.forEach((name, value) -> texts.put(Setting.named(name), value));
        Map<Setting<?>, Object> values = new HashMap<>();
        for (Setting<?> setting : Setting.all()) {
            Optional.ofNullable(texts.get(setting)).ifPresent(text -> values.put(setting, setting.parse(text)));
        }
        return new Settings(Map.copyOf(values), environment);
    }

    /** Other programs own FIRN_ variables too, so an unknown one is refused only when it looks like a typing mistake. */
    private static Map<Setting<?>, String> fromEnvironment(Map<String, String> environment) {
        Map<Setting<?>, String> texts = new HashMap<>();
        environment.forEach((variable, value) -> {
            if (!variable.startsWith(Setting.PREFIX) || value.isEmpty()) {
                return;
            }
            for (Setting<?> setting : Setting.all()) {
                if (setting.variable().equals(variable)) {
                    texts.put(setting, value);
                    return;
                }
            }
            for (Setting<?> setting : Setting.all()) {
                if (Suggestions.editDistance(variable, setting.variable()) <= 2) {
                    throw ErrorCode.INVALID_OPTION
                            .error("Environment variable " + variable + " is not a setting")
                            .withRemedy("Did you mean " + setting.variable() + "?");
                }
            }
        });
        return texts;
    }

    @SuppressWarnings("unchecked")
    public <T> Optional<T> get(Setting<T> setting) {
        return Optional.ofNullable((T) values.get(setting));
    }

    @Override
    public String toString() {
        return "Settings[hidden]";
    }
}
