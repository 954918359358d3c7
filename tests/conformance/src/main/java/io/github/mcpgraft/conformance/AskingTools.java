package io.github.mcpgraft.conformance;

import io.github.mcpgraft.Answer;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import java.util.List;
import java.util.Map;

/** Tools that ask the client, each written once for both eras. */
final class AskingTools {
  private static final String MULTI_ROUND = "test_input_required_result_";
  private static final String DEFAULTS =
      "{'type':'object','properties':{'name':{'type':'string','default':'John Doe'},"
          + "'age':{'type':'integer','default':30},'score':{'type':'number','default':95.5},"
          + "'status':{'type':'string','enum':['active','inactive','pending'],'default':'active'},"
          + "'verified':{'type':'boolean','default':true}}}";
  private static final String PLAIN = "['option1','option2','option3']";
  private static final String TITLED =
      "[{'const':'value1','title':'One'},{'const':'value2','title':'Two'},{'const':'value3','title':'Three'}]";
  private static final String CHOICES =
      String.format(
          "{'type':'object','properties':{'untitledSingle':{'type':'string','enum':%1$s},"
              + "'titledSingle':{'type':'string','oneOf':%2$s},"
              + "'legacyEnum':{'type':'string','enum':['opt1','opt2','opt3'],'enumNames':['One','Two','Three']},"
              + "'untitledMulti':{'type':'array','items':{'type':'string','enum':%1$s}},"
              + "'titledMulti':{'type':'array','items':{'anyOf':%2$s}}}}",
          PLAIN, TITLED);

  /** A form as a bean. */
  public static final class Account {
    public String username;
    public String email;
  }

  /** A form of one required field. */
  static Question<Answer<Map<String, Object>>> field(String key, String name, String type) {
    String schema = "{'type':'object','properties':{'%1$s':{'type':'%2$s'}},'required':['%1$s']}";
    return Question.form("Please give: " + name, Quoted.json(String.format(schema, name, type)))
        .key(key);
  }

  static String describe(Answer<?> answer) {
    return answer.action() + " " + answer.value().map(String::valueOf).orElse("");
  }

  @Tool(name = "test_sampling", description = "Asks the model", asks = true)
  public String sample(String prompt, McpContext context) {
    return "The model says: " + context.ask(Question.sample(prompt, 100));
  }

  @Tool(name = "test_missing_capability", description = "Needs sampling", asks = true)
  public String needSampling(McpContext context) {
    return sample("Say anything.", context);
  }

  @Tool(name = "test_elicitation", description = "Asks for an account", asks = true)
  public String account(String message, McpContext context) {
    return context
        .ask(message, Account.class)
        .map(account -> account.username + " " + account.email)
        .orElse("No account.");
  }

  @Tool(name = "test_streaming_elicitation", description = "Logs, and then asks", asks = true)
  public String logAndAsk(McpContext context) {
    context.log(McpContext.Level.INFO, "About to ask");
    return account("Who are you?", context);
  }

  @Tool(name = "test_elicitation_sep1034_defaults", description = "Asks with defaults", asks = true)
  public String defaults(McpContext context) {
    return describe(context.ask(Question.form("Check these.", Quoted.json(DEFAULTS))));
  }

  @Tool(name = "test_elicitation_sep1330_enums", description = "Asks with choices", asks = true)
  public String choices(McpContext context) {
    return describe(context.ask(Question.form("Choose.", Quoted.json(CHOICES))));
  }

  @Tool(name = MULTI_ROUND + "elicitation", description = "Asks for a name", asks = true)
  public String name(McpContext context) {
    return "Hello, " + describe(context.ask(field("user_name", "name", "string")));
  }

  @Tool(name = MULTI_ROUND + "sampling", description = "Asks for a capital", asks = true)
  public String capital(McpContext context) {
    return context.ask(
        Question.sample("What is the capital of France?", 100).key("capital_question"));
  }

  @Tool(name = MULTI_ROUND + "list_roots", description = "Asks for roots", asks = true)
  public String roots(McpContext context) {
    return "Roots: " + context.ask(Question.roots().key("client_roots"));
  }

  /** It reaches its end only if the engine has verified the state. */
  @Tool(name = MULTI_ROUND + "request_state", description = "Asks with state", asks = true)
  public String state(McpContext context) {
    return "state-ok " + describe(context.ask(field("confirm", "ok", "boolean")));
  }

  @Tool(name = MULTI_ROUND + "tampered_state", description = "Asks with signed state", asks = true)
  public String signedState(McpContext context) {
    return state(context);
  }

  @Tool(
      name = MULTI_ROUND + "multiple_inputs",
      description = "Asks three things at once",
      asks = true)
  public String together(McpContext context) {
    Question<Answer<Map<String, Object>>> name = field("user_name", "name", "string");
    Question<String> greeting = Question.sample("Write a greeting.", 50).key("greeting");
    Question<List<String>> roots = Question.roots().key("client_roots");
    context.askTogether(name, greeting, roots);
    return context.ask(greeting) + " " + describe(context.ask(name)) + " " + context.ask(roots);
  }

  @Tool(name = MULTI_ROUND + "multi_round", description = "Asks two things in turn", asks = true)
  public String inTurn(McpContext context) {
    String name = describe(context.ask(field("step1", "name", "string")));
    return name + " likes " + describe(context.ask(field("step2", "color", "string")));
  }

  @Tool(name = MULTI_ROUND + "capabilities", description = "Asks whoever can answer", asks = true)
  public String whoeverCan(McpContext context) {
    return context.canAsk(Question.yesOrNo("Anyone there?")) ? name(context) : capital(context);
  }
}
