import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Between the suite's JSON and the client's records, by reflection on their public parts. */
final class Values {

  private Values() {}

  /** Sets on a builder just the fields that the JSON has. */
  static Object fill(Object builder, JsonObject fields) {
    Class<?> table = builder.getClass().getEnclosingClass();
    for (RecordComponent field : table.getRecordComponents()) {
      JsonElement value = fields.remove(schemaName(field));
      if (value != null && !value.isJsonNull()) {
        Method setter = method(builder.getClass(), field.getName(), field.getType());
        invoke(setter, builder, fromJson(value, field.getGenericType()));
      }
    }
    // Where the schema has no such field, this client takes a list that is left out for all.
    fields.remove("all");
    if (fields.size() > 0) {
      throw new IllegalStateException(table.getSimpleName() + " lacks " + fields.keySet());
    }
    return builder;
  }

  static Object record(Class<?> table, JsonObject fields) {
    Object builder = fill(invoke(method(table, "builder"), null), fields);
    return invoke(method(builder.getClass(), "build"), builder);
  }

  static JsonElement toJson(Object value) {
    if (value instanceof Record) {
      JsonObject fields = new JsonObject();
      for (RecordComponent field : value.getClass().getRecordComponents()) {
        fields.add(schemaName(field), toJson(invoke(field.getAccessor(), value)));
      }
      return fields;
    }
    if (value instanceof Map<?, ?> map) {
      JsonObject entries = new JsonObject();
      map.forEach((key, each) -> entries.add((String) key, toJson(each)));
      return entries;
    }
    if (value instanceof List<?> list) {
      JsonArray elements = new JsonArray();
      list.forEach(each -> elements.add(toJson(each)));
      return elements;
    }
    return value == null ? JsonNull.INSTANCE : plain(value);
  }

  static Object invoke(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw (RuntimeException) thrown.getCause();
    } catch (IllegalAccessException hidden) {
      throw new IllegalStateException(hidden);
    }
  }

  private static JsonPrimitive plain(Object value) {
    if (value instanceof Instant time) {
      return new JsonPrimitive(time.toEpochMilli());
    } else if (value instanceof Duration duration) {
      return new JsonPrimitive(duration.toMillis());
    } else if (value instanceof Long number) {
      return new JsonPrimitive(Long.toUnsignedString(number));
    } else if (value instanceof Integer number) {
      return new JsonPrimitive(Integer.toUnsignedLong(number));
    } else if (value instanceof BigDecimal amount) {
      return new JsonPrimitive(amount.toPlainString());
    } else if (value instanceof Number number) {
      return new JsonPrimitive(number);
    } else if (value instanceof Boolean truth) {
      return new JsonPrimitive(truth);
    } else if (value instanceof byte[] bytes) {
      return new JsonPrimitive(HexFormat.of().formatHex(bytes));
    } else if (value instanceof Enum<?> choice) {
      String name = choice.name().toLowerCase(Locale.ROOT);
      return new JsonPrimitive(name.replace("unrecognized", "unknown"));
    }
    return new JsonPrimitive(value.toString());
  }

  private static Object fromJson(JsonElement json, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] parts = generic.getActualTypeArguments();
      List<JsonElement> elements = json.getAsJsonArray().asList();
      return parts.length == 1
        ? elements
            .stream()
            .map(each -> fromJson(each, parts[0]))
            .toList()
        : map(elements, parts[1]);
    }
    Class<?> kind = (Class<?>) type;
    if (kind.isRecord()) {
      return record(kind, json.getAsJsonObject());
    }
    String text = json.getAsString();
    if (kind.isEnum()) {
      return invoke(method(kind, "valueOf", String.class), null, text.toUpperCase(Locale.ROOT));
    }
    return switch (kind.getSimpleName()) {
      case "boolean", "Boolean" -> json.getAsBoolean();
      case "int", "Integer" -> (int) json.getAsLong();
      case "long", "Long" -> Long.parseUnsignedLong(text);
      case "float", "Float" -> json.getAsFloat();
      case "double", "Double" -> json.getAsDouble();
      case "BigDecimal" -> new BigDecimal(text);
      case "Instant" -> Instant.ofEpochMilli(json.getAsLong());
      case "Duration" -> Duration.ofMillis(json.getAsLong());
      case "UUID" -> UUID.fromString(text);
      default -> text;
    };
  }

  /** The cases write each pair with its key first. */
  private static Map<String, Object> map(List<JsonElement> pairs, Type values) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (JsonElement pair : pairs) {
      List<JsonElement> parts = List.copyOf(pair.getAsJsonObject().asMap().values());
      String key = parts.size() > 1 ? parts.get(0).getAsString() : "";
      entries.put(key, fromJson(parts.get(parts.size() - 1), values));
    }
    return entries;
  }

  /** Undoes what the generator does to a name, also to one that Java reserves. */
  private static String schemaName(RecordComponent field) {
    String name = field.getName().replaceFirst("^(wait|extends)(Time|Id)$", "$1");
    String snake = name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    return field.getType() == Duration.class ? snake + "_ms" : snake;
  }

  private static Method method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return owner.getMethod(name, parameters);
    } catch (NoSuchMethodException missing) {
      throw new IllegalStateException(missing);
    }
  }
}
