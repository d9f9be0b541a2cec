@import dev.stackdecoder.service.internal.pages.*
@param Visit visit
@param String title
@param String section = ""
@param boolean refresh = false
@param gg.jte.Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  @if(refresh)<meta http-equiv="refresh" content="2">@endif
  <title>${title} · stackdecoder</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/style.css">
  <script src="/assets/page.js" defer></script>
</head>
<body>
<header>
  <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">stackdecoder</a>
  @if(!visit.formToken().isEmpty())
    <nav>
      <a href="/" aria-current="${section.equals("groups") ? "page" : null}">Groups</a>
      <a href="/crashes" aria-current="${section.equals("crashes") ? "page" : null}">Crashes</a>
      <a href="/symbols" aria-current="${section.equals("symbols") ? "page" : null}">Symbols</a>
      <a href="/submit" aria-current="${section.equals("submit") ? "page" : null}">Add a log</a>
    </nav>
    <form method="post" action="/logout">@template.formToken(visit)<button class="plain">Log out</button></form>
  @endif
</header>
<main>${content}</main>
</body>
</html>
