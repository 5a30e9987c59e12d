import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markup. Whatever else is put into a template is escaped, so text stays text. */
record Html(String markup) {
  static final Html NONE = new Html("");

  static Html of(String template, Object... values) {
    return new Html(template.formatted(Stream.of(values).map(Html::escape).toArray()));
  }

  static <T> Html each(Collection<T> values, Function<T, Html> view) {
    return new Html(values.stream().map(view).map(Html::markup).collect(Collectors.joining("\n")));
  }

  private static String escape(Object value) {
    return value instanceof Html html
      ? html.markup()
      : value.toString().replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }
}
