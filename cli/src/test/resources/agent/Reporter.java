import dev.stackdecoder.client.ErrorReport;

public class Reporter {
  public static void main(String[] arguments) throws Exception {
    System.out.println(ErrorReport.of(new IllegalStateException("the handle is closed")).send());
  }
}
