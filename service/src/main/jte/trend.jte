@import dev.stackdecoder.service.internal.pages.*
@param Trend trend
<svg class="trend" viewBox="0 0 ${trend.bars().size() * Trend.STEP} ${Trend.HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${trend.total()} in ${trend.bars().size()} days">
  @for(Trend.Bar bar : trend.bars())
    <rect class="${bar.count() == 0 ? "none" : null}" x="${bar.x()}" y="${Trend.HEIGHT - bar.height()}" width="${Trend.STEP - 2}" height="${bar.height()}"><title>${bar.day()}: ${bar.count()}</title></rect>
  @endfor
</svg>
