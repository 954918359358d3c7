package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Download;
import io.github.mcpgraft.internal.call.ForwardingProcedure;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.Map;

/** A method of the web layer, whose answer may be in its model, its response or its errors. */
public final class WebProcedure extends ForwardingProcedure {
  private final boolean rendersView;
  private final String fileStem;

  /**
   * Wraps the method's plain procedure.
   *
   * @param fileStem names a file that it writes to its response; null if it may give no file
   */
  public WebProcedure(Procedure procedure, boolean rendersView, String fileStem) {
    super(procedure);
    this.fileStem = fileStem;
    this.rendersView = rendersView;
  }

  @Override
  public Object invoke(Call call) throws Throwable {
    if (fileStem != null) {
      call.attach(Download.class, new Download(call, fileStem));
    }
    return super.invoke(call);
  }

  @Override
  public void render(Call call, Object result) throws Throwable {
    HostCall state = HostCall.of(call);
    state.checkOutcomes();
    ToolResponse response = state.existing(ToolResponse.class);
    if (response != null) {
      response.flushFile();
    }
    Download file = call.attached(Download.class);
    boolean wroteFile = file != null && file.hasBytes();
    if (result != null) {
      // It may report a failure. If not, a file takes its place, as it would for a browser.
      super.render(call, rendersView ? dataOf(call, result) : result);
    }
    if (wroteFile) {
      super.render(call, file);
    } else if (result == null) {
      super.render(call, response == null ? null : response.written());
    }
  }

  @SuppressWarnings("unchecked")
  private static Object dataOf(Call call, Object view) {
    Map<String, Object> model = HostParameters.mvcModel(call);
    Object name = view;
    if (!(view instanceof String)) {
      model.putAll((Map<String, Object>) Reflect.call(view, "getModel"));
      name = Reflect.call(view, "getViewName");
    }
    // A redirect shows no model, and returning one would pass for an answer.
    return model.isEmpty() || String.valueOf(name).startsWith("redirect:")
        ? shownInstead(name)
        : model;
  }

  /** It does not say "succeeded": a redirect is also how a handler refuses. */
  private static String shownInstead(Object page) {
    return "The method gave no data, and sends a browser to the page \"" + page + "\".";
  }
}
